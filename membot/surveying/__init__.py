"""Copying a server's map for the arena: from rays, or more roughly from the export alone."""
