"""A comparison as text, as a table and as a page."""
