"""This package holds the built-in bots, both the scripts and the learners."""
