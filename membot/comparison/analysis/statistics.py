"""Pure functions of run scores. Runs 0 and 1, 2 and 3, ... share a map and seeds, so the pair is the sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

ERROR_RATE = 0.05
MIN_PAIRS = 4  # for a verdict: fewer agree by chance too often when runs tend to be one-sided either way
# Equal scores, as in a clean sweep, do not prove that there is no spread. One trial going the other way moves a pair's
# mean by 1, so pairs are taken to spread by at least that.
LEAST_VARIANCE = 1.0

Floats = NDArray[np.float64]
Verdict = Literal["better", "worse", "undecided"]


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, and the two-sided p-value against a mean of zero."""

    mean: float
    low: float
    high: float
    p_value: float
    pairs: int

    def __str__(self) -> str:
        return f"{self.mean:+z.1f} [{self.low:+z.1f}, {self.high:+z.1f}]"

    def __neg__(self) -> "Estimate":
        return Estimate(0 - self.mean, 0 - self.high, 0 - self.low, self.p_value, self.pairs)


def estimate(scores: ArrayLike, limit: float = math.inf, unplayed: ArrayLike = 0) -> Estimate:
    """Student's t over pairs, for the mean of run scores that lie within ±`limit`. A last odd run is a small pair.

    `unplayed` counts each run's trials that were neither played nor forfeited. The mean and interval take the scores
    as they stand. The p-value takes those trials to have gone against the leader, so that no bot can win by stalling.
    """
    values = np.asarray(scores, dtype=float)
    pairs = (len(values) + 1) // 2
    mean = float(values.mean())
    if pairs < 2:
        return Estimate(mean, -limit, limit, 1.0, pairs)
    margin = t_quantile(pairs) * standard_error(values)
    worst = math.copysign(1, mean) * values - np.asarray(unplayed, dtype=float)
    p_value = min(1.0, 2 * float(stdtr(pairs - 1, -worst.mean() / standard_error(worst))))
    return Estimate(mean, max(-limit, mean - margin), min(limit, mean + margin), p_value, pairs)


def t_quantile(pairs: int) -> float:
    """The half-width of a 95% interval, in standard errors."""
    return float(stdtrit(pairs - 1, 1 - ERROR_RATE / 2))


def standard_error(scores: Floats) -> float:
    residuals = np.add.reduceat(scores - scores.mean(), np.arange(0, len(scores), 2))
    pairs = len(residuals)
    variance = pairs / (pairs - 1) * float(residuals @ residuals) / len(scores) ** 2
    return math.sqrt(max(variance, LEAST_VARIANCE / pairs))


def verdicts(estimates: Sequence[Estimate]) -> list[Verdict]:
    """Holm's procedure: the chance that any of these verdicts is false is at most ERROR_RATE."""
    found: list[Verdict] = ["undecided"] * len(estimates)
    for rank, index in enumerate(sorted(range(len(estimates)), key=lambda index: estimates[index].p_value)):
        candidate = estimates[index]
        if candidate.p_value > ERROR_RATE / (len(estimates) - rank):
            break
        if candidate.pairs >= MIN_PAIRS:
            found[index] = "better" if candidate.mean > 0 else "worse"
    return found
