"""Reading what a memory file holds."""
