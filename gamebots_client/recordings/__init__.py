"""Recordings of the wire, and their writing and reading."""
