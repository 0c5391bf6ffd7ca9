"""What a built-in bot's memory file holds beside its memories, and the reading of older files."""
