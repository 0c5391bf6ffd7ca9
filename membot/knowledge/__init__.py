"""This package reads a memory file, and shows what it holds as text, as a page and as tables."""
