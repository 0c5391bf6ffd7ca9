"""This package changes a match from step to step. It moves bodies, hands out items and spawns players."""
