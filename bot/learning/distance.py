"""This module scales distances to the range that the memories take, and finds quantiles of weighted values."""

from collections.abc import Sequence

import numpy as np

from memory.checks import Floats

FARTHEST = 3000.0  # the largest visible distance, in Unreal units, as we read the paper's Table II


def scaled(distance: float) -> float:
    """Return a distance as a number from 0 to 1, where 1 stands for `FARTHEST` or more."""
    return distance / FARTHEST if distance < FARTHEST else 1.0


def weighted_quantiles(values: Floats, weights: Floats, shares: Sequence[float]) -> Floats:
    """Return, for each of `shares`, the least value at or below which that share of the total weight lies."""
    order = values.argsort()
    below = weights[order].cumsum()
    quantiles: Floats = values[order[below.searchsorted(np.multiply(shares, below[-1]))]]
    return quantiles
