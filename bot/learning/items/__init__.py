"""Semantic memory of what items give and when they return."""
