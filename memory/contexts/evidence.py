"""This module works out how likely some episodes are under the profile of one context or another.

A profile holds two histograms for each option, on a logarithmic axis: the size of its hits, and how often it hits.
They are histograms because sizes have sharp peaks and long tails, and a mean and a variance would waste the peaks.
The axis is a circle, so that any unit of effect fits and a change by some factor is a rotation.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from memory.checks import Floats
from memory.effectiveness import Use

BINS, BIN_WIDTH = 64, 0.15
SIZE, FREQUENCY = 0, 1
LEAST_SECONDS = 1.0  # of use in an episode, for its hits to be worth counting
EPISODE_WEIGHT = 1.0  # the hits of one episode go together, so they count as at most this many
PRIOR_WEIGHT = 1.0  # the weight of the broad prior that is mixed into every histogram
CHANCE = np.array([0.85, 0.1])  # that a change of context moves an option's sizes, or its frequency


def _bell(width: float, factor: float = 1.0) -> Floats:
    """Return a matrix that multiplies a histogram's values by `factor`, and blurs it by a Gaussian of this width."""
    steps = (np.arange(BINS) - np.arange(BINS)[:, None] - math.log(factor) / BIN_WIDTH) % BINS
    bell: Floats = np.exp(-0.5 * (np.minimum(steps, BINS - steps) * BIN_WIDTH / width) ** 2)
    return bell / float(bell[0].sum())


def smoothing(confounds: Mapping[float, float]) -> Floats:
    """Return the matrices that turn histograms of sizes, and of frequencies, into what is expected of the next hit.

    `confounds` gives the chance of each factor by which a hit's size may differ within one context.
    """
    sizes = (1 - sum(confounds.values())) * _bell(0.08)
    return np.array([sum((chance * _bell(0.1, factor) for factor, chance in confounds.items()), sizes), _bell(0.5)])


_PLAIN = smoothing({})
_BROAD = _bell(1.0)  # also the prior of a move: typically a factor of e, up or down


def observations(uses: Iterable[Use]) -> Floats:
    """Return an episode as rows of (SIZE or FREQUENCY, option, bin, weight). A hit is a use with a positive effect."""
    hits: defaultdict[float, list[float]] = defaultdict(list)
    seconds: defaultdict[float, float] = defaultdict(float)
    for use in uses:
        seconds[use.option] += use.seconds
        if use.effect > 0:
            hits[use.option].append(use.effect)
    rows: defaultdict[tuple[int, float, int], float] = defaultdict(float)
    for option, time in seconds.items():
        for size in hits[option]:
            rows[SIZE, option, _bin(size)] += min(EPISODE_WEIGHT / len(hits[option]), 1)
        if LEAST_SECONDS <= time < math.inf:
            rows[FREQUENCY, option, _bin((len(hits[option]) + 0.5) / time)] = 1
    return np.array([(*cell, weight) for cell, weight in rows.items()], np.float64).reshape(-1, 4)


def _bin(value: float) -> int:
    return round(math.log(value) / BIN_WIDTH) % BINS


def profile_of(observed: Floats, options: int) -> Floats:
    """Return observations as histograms, which are indexed [SIZE or FREQUENCY, option, bin]."""
    profile = np.zeros((2, options, BINS))
    np.add.at(profile, tuple(observed[:, :3].T.astype(np.intp)), observed[:, 3])
    return profile


def odds_by_start(
    settled: Floats, episodes: Sequence[Floats], rivals: Sequence[Floats], smooth: Floats = _PLAIN
) -> Floats:
    """Return the `log_odds` for a change just before each of some `episodes`, which follow the `settled` profile.

    The odds are a sum over options, and an option's part changes only at an episode that used it. So only those pairs
    of an episode and an option are worked out.
    """
    observed, options = np.concatenate(episodes), settled.shape[1]
    kinds, chosen, bins = observed[:, :3].T.astype(np.intp)
    cells = np.arange(len(episodes)).repeat([len(each) for each in episodes]) * options + chosen
    pairs = np.bincount(cells).nonzero()[0]
    when, option = np.divmod(pairs, options)
    own = np.bincount((pairs.searchsorted(cells) * 2 + kinds) * BINS + bins, observed[:, 3], len(pairs) * 2 * BINS)
    alike = option[:, None] == option
    earlier, shape = alike & (when[:, None] > when), (len(pairs), 2, 1, BINS)
    before, after = ((each @ own.reshape(-1, 2 * BINS)).reshape(shape) for each in (earlier, alike ^ earlier))
    known, *others = (each.swapaxes(0, 1).take(option, axis=0).reshape(shape) for each in (settled, *rivals))
    last = (earlier * (when + 1)).max(axis=1, initial=0) - 1  # the episode before that used the option, or -1
    starts = np.arange(len(episodes))[:, None]
    odds: Floats = (
        log_odds(known + before, after, others, smooth)[:, None] * ((last < starts) & (starts <= when))
    ).sum(axis=2)
    return odds


def log_odds(before: Floats, after: Floats, rivals: Sequence[Floats] = (), smooth: Floats = _PLAIN) -> Floats:
    """Return the log odds that `after` comes from another context than `before`: first a new one, then each rival.

    In a new context, each histogram is the old one, or that moved by an unknown factor. Leading axes hold several
    pairs of profiles, and follow the result's first axis.
    """
    everything = before + sum(rivals)
    guess = (everything.reshape(-1, BINS).dot(_BROAD).reshape(before.shape) + 1 / BINS) / (
        everything.sum(axis=-1, keepdims=True) + 1
    )
    known, fresh = before.sum(axis=-1), after.sum(axis=-1)
    # As in any two-sample test, the thinner side limits what can be concluded.
    after = after * (known / np.maximum(known + fresh, 1))[..., None]

    # The log likelihood under every rotation at once is a circular cross-correlation.
    spectrum = np.fft.rfft(after) * np.fft.rfft(_log_density(before, guess, smooth)).conj()
    rotated = np.fft.irfft(spectrum, BINS)
    unchanged = rotated[..., 0]
    likeliest = rotated.max(axis=-1)
    moved = np.log(np.exp(rotated - likeliest[..., None]) @ _BROAD[0]) + likeliest - unchanged
    new = np.logaddexp(np.log1p(-CHANCE)[:, None], np.log(CHANCE)[:, None] + moved)
    returned = [(after * _log_density(rival, guess, smooth)).sum(axis=-1) - unchanged for rival in rivals]
    odds: Floats = np.array([new, *returned]).sum(axis=(-2, -1))
    return odds


def _log_density(profile: Floats, guess: Floats, smooth: Floats) -> Floats:
    by_kind = profile.swapaxes(0, -3)  # one product for each kind is far quicker than one for each profile
    blurred = (by_kind.reshape(2, -1, BINS) @ smooth).reshape(by_kind.shape).swapaxes(0, -3)
    density: Floats = (blurred + PRIOR_WEIGHT * guess) / (profile.sum(axis=-1, keepdims=True) + PRIOR_WEIGHT)
    return np.log(density)
