"""One module a command: `NAME.py` defines the function `NAME`, and imports what is heavy inside it."""
