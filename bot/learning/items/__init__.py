"""This package holds the semantic memories of what items give and when they return."""
