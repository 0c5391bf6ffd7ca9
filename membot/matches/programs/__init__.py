"""This package lets a program in any language, given as `exec:COMMAND`, play in the arena."""
