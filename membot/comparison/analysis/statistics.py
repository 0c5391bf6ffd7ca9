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
    """A mean with its 95% interval, and the two-sided p-value against a mean of zero.

    The trials that stalled runs left unplayed, `unplayed` of them a run, count as lost in `mean` and `low`, and as won
    in `high`. So neither side's figures gain from a stall.
    """

    mean: float
    low: float
    high: float
    p_value: float
    pairs: int
    unplayed: float = 0.0

    def __str__(self) -> str:
        return f"{self.mean:+z.1f} [{self.low:+z.1f}, {self.high:+z.1f}]"

    def __neg__(self) -> "Estimate":
        mean = 0 - self.mean - 2 * self.unplayed
        return Estimate(mean, 0 - self.high, 0 - self.low, self.p_value, self.pairs, self.unplayed)


def estimate(
    scores: ArrayLike,
    limit: float = math.inf,
    unplayed: ArrayLike = 0,
    unfair: ArrayLike = 0,
    least_variance: float = LEAST_VARIANCE,
) -> Estimate:
    """Student's t over pairs, for the mean of run scores that lie within ±`limit`. A last odd run is a small pair.

    `unplayed` counts each run's trials that were neither played nor forfeited, and `unfair` marks runs. The p-value
    takes those trials, and the whole of those runs, to have gone against the leader.
    """
    values = np.asarray(scores, dtype=float)
    pairs = (len(values) + 1) // 2
    if pairs < 2:
        return with_interval(values, limit, unplayed, math.inf, 1.0)
    worst = worst_for_leader(values, limit, unplayed, unfair)
    p_value = min(1.0, 2 * float(stdtr(pairs - 1, -worst.mean() / standard_error(worst, least_variance))))
    return with_interval(values, limit, unplayed, t_quantile(pairs), p_value, least_variance)


def worst_for_leader(scores: Floats, limit: float, unplayed: ArrayLike, unfair: ArrayLike) -> Floats:
    """Returns the leading side's scores, had it lost every unplayed trial and the whole of every unfair run."""
    return np.where(unfair, -limit, math.copysign(1, scores.mean()) * scores - np.asarray(unplayed, dtype=float))


def with_interval(
    scores: Floats,
    limit: float,
    unplayed: ArrayLike,
    errors: float,
    p_value: float,
    least_variance: float = LEAST_VARIANCE,
) -> Estimate:
    """Returns the estimate whose interval reaches so many standard `errors` each way."""
    doubt = np.broadcast_to(np.asarray(unplayed, dtype=float), scores.shape)
    least, most = scores - doubt, scores + doubt
    low, high = -limit, limit
    if math.isfinite(errors):
        low = max(low, float(least.mean()) - errors * standard_error(least, least_variance))
        high = min(high, float(most.mean()) + errors * standard_error(most, least_variance))
    return Estimate(float(least.mean()), low, high, p_value, (len(scores) + 1) // 2, float(doubt.mean()))


def t_quantile(pairs: int) -> float:
    """The half-width of a 95% interval, in standard errors."""
    return float(stdtrit(pairs - 1, 1 - ERROR_RATE / 2))


def standard_error(scores: Floats, least_variance: float = LEAST_VARIANCE) -> float:
    residuals = np.add.reduceat(scores - scores.mean(), np.arange(0, len(scores), 2))
    pairs = len(residuals)
    variance = pairs / (pairs - 1) * float(residuals @ residuals) / len(scores) ** 2
    return math.sqrt(max(variance, least_variance / pairs))


def verdicts(estimates: Sequence[Estimate]) -> list[Verdict]:
    """Holm's procedure: the chance that any of these verdicts is false is at most ERROR_RATE."""
    found: list[Verdict] = ["undecided"] * len(estimates)
    tested = [index for index, each in enumerate(estimates) if each.pairs]
    for rank, index in enumerate(sorted(tested, key=lambda index: estimates[index].p_value)):
        candidate = estimates[index]
        if candidate.p_value > ERROR_RATE / (len(tested) - rank):
            break
        if candidate.pairs >= MIN_PAIRS:
            found[index] = "better" if candidate.mean > 0 else "worse"
    return found
