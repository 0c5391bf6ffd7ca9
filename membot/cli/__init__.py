"""This package is the `membot` command. It reads the flags, calls the Python API and prints the result."""
