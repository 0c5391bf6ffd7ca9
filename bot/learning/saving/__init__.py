"""This package saves a built-in bot's options beside its memories, and reads memory files of older versions."""
