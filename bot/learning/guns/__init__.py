"""This package learns in semantic memory how much damage each gun does, and chooses guns by that knowledge."""
