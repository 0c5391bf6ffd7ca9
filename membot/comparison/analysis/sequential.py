"""This module has a sequential t-test, which stays valid however often one looks. `--until-decided` stops by it.

The evidence after n pairs is the Bayes factor of the t statistic, with the normal moment prior on the effect size
(Pramanik and Johnson 2022). Between equal bots it is a martingale with mean 1, so by Ville's inequality the chance that
it ever reaches 1/p is at most p. Like Student's t, that is exact if the pairs' means are normally distributed.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from membot.comparison.analysis.statistics import (
    ERROR_RATE,
    LEAST_VARIANCE,
    Estimate,
    Floats,
    with_interval,
    worst_for_leader,
)

# The prior peaks at a gap of 0.7 standard deviations of a pair's mean, which is about 4 in 25 trials. It puts no weight
# near zero, and so decides such gaps sooner than a normal prior would.
PRIOR_SCALE = 0.25
FIRST_LOOK = 6  # the pairs that are needed before the first test; with fewer, no t is large enough to decide
_LARGEST_T = 1e6


def estimate(
    scores: ArrayLike,
    limit: float = math.inf,
    unplayed: ArrayLike = 0,
    unfair: ArrayLike = 0,
    least_variance: float = LEAST_VARIANCE,
) -> Estimate:
    """Do what `statistics.estimate` does, with an interval and a p-value that hold whenever the runs were stopped."""
    values = np.asarray(scores, dtype=float)
    pairs = (len(values) + 1) // 2
    if pairs < FIRST_LOOK:
        return with_interval(values, limit, unplayed, math.inf, 1.0)
    worst = worst_for_leader(values, limit, unplayed, unfair)
    p_value = float(p_values(worst[: len(worst) // 2 * 2].reshape(-1, 2).mean(axis=1), least_variance)[-1])
    return with_interval(values, limit, unplayed, critical_t(pairs), p_value, least_variance)


def p_values(pair_means: Floats, least_variance: float = LEAST_VARIANCE) -> Floats:
    """Return the p-value after each pair, along the last axis.

    It is one over the greatest Bayes factor so far, among the looks at which the mean was positive.
    """
    pairs = np.arange(1.0, pair_means.shape[-1] + 1)
    means = pair_means.cumsum(axis=-1) / pairs
    variances = ((pair_means**2).cumsum(axis=-1) - pairs * means**2) / np.maximum(pairs - 1, 1)
    t = means * np.sqrt(pairs / np.maximum(variances, least_variance))
    evidence = np.where(t > 0, log_evidence(t, pairs), 0)
    found: Floats = np.exp(-np.maximum.accumulate(evidence, axis=-1))
    return found


def log_evidence(t: Floats | float, pairs: Floats | float) -> Floats:
    """Return the logarithm of the Bayes factor for an effect against no effect."""
    explained = t**2 / np.maximum(pairs - 1, 1)
    shrinkage = 1 / (1 + pairs * PRIOR_SCALE)
    rest = 1 + shrinkage * explained
    normal_prior = np.log(shrinkage) / 2 + pairs / 2 * np.log((1 + explained) / rest)
    found: Floats = normal_prior + np.log(shrinkage * (1 + (1 - shrinkage) * pairs * explained / rest))
    return found


@cache
def critical_t(pairs: int) -> float:
    """Return the half-width of the sequential test's 95% interval after so many pairs, in standard errors."""

    def excess(t: float) -> float:
        return float(log_evidence(t, pairs)) + math.log(ERROR_RATE)

    from scipy.optimize import brentq  # slow to load, and most comparisons never get here

    return float(brentq(excess, 0, _LARGEST_T))
