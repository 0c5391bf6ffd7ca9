"""This module fits Bradley-Terry ratings on Elo's scale, where 400 points more means ten trials won for one lost."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from membot.comparison.analysis.sequential import FIRST_LOOK, critical_t
from membot.comparison.analysis.statistics import Floats, t_quantile

ELO = 400 / math.log(10)
PRIOR_WINS = 0.5  # this is added to each side of each match, so that winning every trial gives a finite rating


@dataclass(frozen=True)
class Rating:
    """A `Rating` is a bot's strength in a round robin, by the Bradley-Terry model.

    Attributes:
        rating: The rating on Elo's scale, where 400 points more means ten trials won for each one lost. The bots'
            ratings average zero unless runs stalled.
        ci95: The low and high ends of its 95% interval, or None if there were too few runs to give one.
    """

    rating: float
    ci95: tuple[float, float] | None


def rate(wins: Floats, unplayed: Floats | None = None, any_time: bool = False) -> list[Rating]:
    """Return a rating for each bot.

    Args:
        wins: `wins[pair, i, j]` is the number of trials that bot i won against bot j in that pair of runs.
        unplayed: `unplayed[pair, i, j]` is the number of trials between them that stalled runs left unplayed. A bot's
            rating and the low end of its interval count its own as lost, and the high end counts them as won.
        any_time: Whether the intervals must stay valid although the scores decided when to stop.
    """
    ratings = _rate(wins, any_time)
    if unplayed is None:
        return ratings
    for bot in np.flatnonzero(unplayed.sum(axis=(0, 2))):
        own = np.zeros_like(wins)
        own[:, bot] = unplayed[:, bot]
        lost, won = _rate(wins + own.swapaxes(1, 2), any_time)[bot], _rate(wins + own, any_time)[bot]
        ratings[bot] = Rating(lost.rating, lost.ci95 and won.ci95 and (lost.ci95[0], won.ci95[1]))
    return ratings


def _rate(wins: Floats, any_time: bool) -> list[Rating]:
    """Fit the ratings. Each interval is a jackknife over pairs, and never narrower than independent trials give."""
    pairs, total = len(wins), wins.sum(axis=0)
    strengths, variance = _fit(total)
    if pairs < (FIRST_LOOK if any_time else 2):
        return [Rating(ELO * float(strength), None) for strength in strengths]
    left_out = np.array([_fit(total - pair)[0] for pair in wins])
    errors = critical_t(pairs) if any_time else t_quantile(pairs)
    margins = errors * np.sqrt(np.maximum((pairs - 1) * left_out.var(axis=0), variance))
    return [
        Rating(ELO * strength, (ELO * (strength - margin), ELO * (strength + margin)))
        for strength, margin in zip(strengths.tolist(), margins.tolist(), strict=True)
    ]


def _fit(wins: Floats) -> tuple[Floats, Floats]:
    """Return the maximum-likelihood strengths, found by Newton's method, and their variances."""
    wins = wins + PRIOR_WINS * (1 - np.eye(len(wins)))
    trials = wins + wins.T
    strengths = np.zeros(len(wins))
    for _ in range(100):
        chance = expit(strengths[:, None] - strengths[None, :])
        weights = trials * chance * (1 - chance)
        covariance = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rcond=1e-12, hermitian=True)
        step = covariance @ (wins - trials * chance).sum(axis=1)
        largest = float(np.abs(step).max())
        strengths += step / max(1.0, largest)
        if largest < 1e-9:
            break
    return strengths - strengths.mean(), np.diag(covariance)
