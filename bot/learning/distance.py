"""Distances as memories take them."""

from collections.abc import Sequence

import numpy as np

from memory.checks import Floats

FARTHEST = 3000.0  # as in the paper's Table II


def scaled(distance: float) -> float:
    """A distance as a number from 0 to 1."""
    return distance / FARTHEST if distance < FARTHEST else 1.0


def weighted_quantiles(values: Floats, weights: Floats, shares: Sequence[float]) -> Floats:
    """Returns, for each share, the least value at or below which lies that share of the weight."""
    order = values.argsort()
    below = weights[order].cumsum()
    quantiles: Floats = values[order[below.searchsorted(np.multiply(shares, below[-1]))]]
    return quantiles
