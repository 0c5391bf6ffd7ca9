"""This module has the statistics of run scores, as pure functions.

Runs 0 and 1 share a map and seeds, as do runs 2 and 3, and so on. So the independent sample is the pair, not the run.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

ERROR_RATE = 0.05
MIN_PAIRS = 4  # a verdict needs this many; fewer agree by chance too often when runs tend to be one-sided
# Equal scores, as in a clean sweep, do not prove that there is no spread. One trial going the other way moves a pair's
# mean by 1, so pairs are taken to spread by at least that.
LEAST_VARIANCE = 1.0

Floats = NDArray[np.float64]
Verdict = Literal["better", "worse", "undecided"]


@dataclass(frozen=True)
class Estimate:
    """An `Estimate` is a mean with its 95% confidence interval. It prints as in `+4.2 [+1.0, +7.4]`.

    Trials that stalled runs left unplayed count as lost in `mean` and `low`, and as won in `high`. So neither side's
    figures gain from a stall.

    Attributes:
        mean: The mean over the runs. It is NaN for a metric of which no pair of runs has values.
        low: The low end of the interval.
        high: The high end of the interval.
        p_value: The two-sided p-value against a mean of zero, before any correction for the number of tests.
        pairs: The number of pairs of runs on which the estimate rests. A last odd run counts as a pair.
        unplayed: The mean number of trials in a run that were neither played nor forfeited.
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
    """Estimate the mean of the runs' scores by Student's t over pairs. A last odd run counts as a small pair.

    Args:
        scores: Each run's score.
        limit: The largest size that a score can have. The interval does not reach beyond it.
        unplayed: For each run, the number of its trials that were neither played nor forfeited. The p-value takes those
            to have gone against the leader.
        unfair: For each run, whether it was unfair. The p-value takes such a run to have gone wholly against the
            leader.
        least_variance: The least variance that the pairs' means are taken to have.
    """
    values = np.asarray(scores, dtype=float)
    pairs = (len(values) + 1) // 2
    if pairs < 2:
        return with_interval(values, limit, unplayed, math.inf, 1.0)
    worst = worst_for_leader(values, limit, unplayed, unfair)
    p_value = min(1.0, 2 * float(stdtr(pairs - 1, -worst.mean() / standard_error(worst, least_variance))))
    return with_interval(values, limit, unplayed, t_quantile(pairs), p_value, least_variance)


def worst_for_leader(scores: Floats, limit: float, unplayed: ArrayLike, unfair: ArrayLike) -> Floats:
    """Return the scores that the leading side would have if it had lost every unplayed trial and every unfair run."""
    return np.where(unfair, -limit, math.copysign(1, scores.mean()) * scores - np.asarray(unplayed, dtype=float))


def with_interval(
    scores: Floats,
    limit: float,
    unplayed: ArrayLike,
    errors: float,
    p_value: float,
    least_variance: float = LEAST_VARIANCE,
) -> Estimate:
    """Return the estimate whose interval reaches `errors` standard errors to each side of the mean."""
    not_played = np.broadcast_to(np.asarray(unplayed, dtype=float), scores.shape)
    least, most = scores - not_played, scores + not_played
    low, high = -limit, limit
    if math.isfinite(errors):
        low = max(low, float(least.mean()) - errors * standard_error(least, least_variance))
        high = min(high, float(most.mean()) + errors * standard_error(most, least_variance))
    return Estimate(float(least.mean()), low, high, p_value, (len(scores) + 1) // 2, float(not_played.mean()))


def t_quantile(pairs: int) -> float:
    """Return the half-width of Student's 95% interval for so many pairs, in standard errors."""
    return float(stdtrit(pairs - 1, 1 - ERROR_RATE / 2))


def standard_error(scores: Floats, least_variance: float = LEAST_VARIANCE) -> float:
    """Return the standard error of the mean score, with each pair of runs as one cluster."""
    residuals = np.add.reduceat(scores - scores.mean(), np.arange(0, len(scores), 2))
    pairs = len(residuals)
    variance = pairs / (pairs - 1) * float(residuals @ residuals) / len(scores) ** 2
    return math.sqrt(max(variance, least_variance / pairs))


def verdicts(estimates: Sequence[Estimate]) -> list[Verdict]:
    """Return a verdict for each estimate by Holm's procedure, which keeps the chance of any false one to 5%."""
    found: list[Verdict] = ["undecided"] * len(estimates)
    tested = [index for index, each in enumerate(estimates) if each.pairs]
    for rank, index in enumerate(sorted(tested, key=lambda index: estimates[index].p_value)):
        candidate = estimates[index]
        if candidate.p_value > ERROR_RATE / (len(tested) - rank):
            break
        if candidate.pairs >= MIN_PAIRS:
            found[index] = "better" if candidate.mean > 0 else "worse"
    return found
