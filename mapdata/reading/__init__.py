"""Turning map files into levels."""
