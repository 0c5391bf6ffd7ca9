"""Semantic memory of the damage that guns do, and the choice of a gun by it."""
