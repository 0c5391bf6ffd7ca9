"""Distances as memories take them."""

FARTHEST = 3000.0  # as in the paper's Table II


def scaled(distance: float) -> float:
    """A distance as a number from 0 to 1."""
    return distance / FARTHEST if distance < FARTHEST else 1.0
