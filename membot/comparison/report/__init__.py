"""This package shows a comparison as text, as a CSV table, as figures and as a page."""
