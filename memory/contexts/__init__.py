"""This package holds a semantic memory that notices when the world has changed, and recalls what held before."""
