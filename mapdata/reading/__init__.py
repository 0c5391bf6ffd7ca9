"""This package turns map files into levels."""
