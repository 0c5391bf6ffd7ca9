"""This package plans one run, and plays it in the arena or on a live server."""
