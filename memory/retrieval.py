"""Three ways to find the episode that a sequence of events comes from: by degree, by equal events, and the paper's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.art import MATCH_TOLERANCE
from memory.checks import Floats, number
from memory.episode_table import EpisodeTable
from memory.matching import Matcher

Cue = Sequence[Mapping[int, float]]
"""For each event of a cue, the values that it gives, by the positions of their fields."""

_STEPS = 10**9  # scores are whole numbers of these, so that equal sums tie exactly
_CLOSE = 0.04  # each such loss of match divides what an event counts for by e
_UNBROKEN = 0.3  # an event counts this much more when it directly follows the last one taken


class Retrieved(NamedTuple):
    """An episode's number, and how well it matches the cue, from 0 to 1."""

    episode: int
    match: float


@dataclass(frozen=True)
class GradedSubsequence:
    """The episode whose events, in order, match the cue's best. Events may be skipped on either side.

    An event's match is the mean over its fields, and must reach `event_vigilance`. The episode's match is the mean over
    the cue, and must reach `vigilance`. Among the episodes that pass, one close event counts for more than several
    rough ones, which any long episode has, and an unbroken run for more than a broken one. A tie goes to the shorter,
    then to the newer.
    """

    vigilance: float = 0.0
    event_vigilance: float = 0.85

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)
        number("event_vigilance", self.event_vigilance, 0, 1)

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        equal = list(takewhile(len, map(matcher.equal, cue)))
        if len(equal) == len(cue) and (exact := CommonSubsequence(1).among(matcher.stored, equal)):
            return exact  # nothing can match better, and this is much quicker
        stored = matcher.stored
        matches, choices = _Alignment(stored, len(cue)), _Alignment(stored, len(cue), _UNBROKEN)
        for event in cue:
            match = matcher.overall(event)
            resonates = match >= self.event_vigilance - MATCH_TOLERANCE  # eq. 3
            matches.add(match * resonates)
            choices.add(np.exp((match - 1) / _CLOSE) * (resonates & (match > 0)))
        means = matches.totals() / len(cue)
        passing = (means > 0) & (means >= self.vigilance - MATCH_TOLERANCE)
        best = np.lexsort((-stored.lengths, choices.totals(), passing))[-1]
        return Retrieved(stored.episodes[best], float(means[best])) if passing[best] else None


class _Alignment:
    """The greatest sum of scores that a cue's events can take in order, for all episodes at once.

    This is the last row of the usual table, shifted by one, so that the gap before an episode is its column 0. Each
    episode starts above all those before it, so that a running maximum never carries over.
    """

    def __init__(self, stored: EpisodeTable, events: int, unbroken: float = 0.0) -> None:
        self._gaps, self._unbroken = stored.gaps, unbroken
        self._floors = np.arange(len(self._gaps)) * round((events + 1) * (1 + unbroken) * _STEPS)
        self._best = np.repeat(self._floors, np.diff(self._gaps, prepend=-1))
        self._ending = np.full_like(self._best, -_STEPS)  # the best with the last event so far taken here, if it can be

    def add(self, scores: Floats) -> None:
        """Takes the next event of the cue, with its score from 0 to 1 at each position."""
        gains = np.rint(scores[:-1] * _STEPS).astype(np.int64)
        before = np.maximum(self._best[:-1], self._ending[:-1] + (gains * self._unbroken).astype(np.int64))
        self._ending[1:] = np.where(gains, before + gains, -_STEPS)
        self._best = np.maximum.accumulate(np.maximum(self._best, self._ending))

    def totals(self) -> Floats:
        return np.asarray((self._best[self._gaps] - self._floors) / _STEPS)


@dataclass(frozen=True)
class CommonSubsequence:
    """The episode that holds most of the cue's events in their order. Only equal events count.

    A tie goes to the episode in which more of the cue's neighbours are neighbours too, then to the shorter, then to the
    newer. The match is the share of the cue that the episode holds, and must reach `vigilance`.
    """

    vigilance: float = 0.0

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        return self.among(matcher.stored, [matcher.equal(event) for event in cue])

    def among(self, stored: EpisodeTable, cue: Sequence[NDArray[np.intp]]) -> Retrieved | None:
        """Searches as `search` does, given the positions of the table that hold each event of the cue."""
        # The bit-parallel row of the usual table: a cleared bit marks a position where the common length grows.
        # The gaps stay clear, which stops a carry from running into the next episode.
        events = row = _as_bits(stored.held)
        gaps = stored.gaps
        neighbours, before = np.zeros(len(gaps), int), np.zeros(len(stored), bool)
        for equal in cue:
            here = np.zeros(len(stored), bool)
            here[equal] = True
            hits = row & _as_bits(here)
            row = ((row + hits) | (row - hits)) & events
            neighbours[gaps.searchsorted(equal[before[equal - 1]])] += 1  # once an episode
            before = here
        cleared = np.frombuffer((row ^ events).to_bytes(len(stored) // 8 + 1, "little"), np.uint8)
        positions = np.unpackbits(cleared, bitorder="little").nonzero()[0]
        common = np.bincount(gaps.searchsorted(positions), minlength=len(gaps))
        best = np.lexsort((-stored.lengths, neighbours, common))[-1]
        match = float(common[best]) / len(cue)
        return Retrieved(stored.episodes[best], match) if match and match >= self.vigilance else None


@dataclass(frozen=True)
class SequenceCode:
    """The paper's retrieval (section III-B): eq. 1-3 on graded activations that decay by `tau` at each event.

    With `continuous`, the cue is presented event by event and the first resonance ends the search.
    """

    tau: float = 0.005
    vigilance: float = 0.9
    alpha: float = 0.1
    continuous: bool = True

    def __post_init__(self) -> None:
        number("tau", self.tau, 1e-9, 1 - 1e-9)
        number("vigilance", self.vigilance, 0, 1)
        number("alpha", self.alpha, 0)

    def code(self, nodes: Sequence[int]) -> dict[int, float]:
        """The activation of each node after a sequence. A repeated event keeps only its last place."""
        return {node: (1 - self.tau) ** (len(nodes) - 1 - place) for place, node in enumerate(nodes)}

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        stored = matcher.stored
        gaps, held = stored.gaps, stored.held.nonzero()[0]
        activated = [stored.nodes[held.searchsorted(matcher.equal(event))] for event in cue]
        # The weights from F2 to F3 as a sparse matrix, with an entry for the last place of each node in each episode.
        places, nodes = held[::-1], stored.nodes[::-1]
        owners = gaps.searchsorted(places)
        _, last = np.unique(nodes * len(gaps) + owners, return_index=True)
        places, nodes, owners = places[last], nodes[last], owners[last]
        weights: Floats = (1 - self.tau) ** (gaps[owners] - 1 - places)
        divisors = self.alpha + np.bincount(owners, weights)

        y = np.zeros(nodes.max() + 1)
        for presented, active in enumerate(activated, start=1):
            y *= 1 - self.tau
            y[active] = 1.0
            if (self.continuous or presented == len(cue)) and y.any():
                overlaps = np.bincount(owners, np.minimum(y[nodes], weights))
                matches = overlaps / y.sum()  # eq. 3
                choices = (matches >= self.vigilance - MATCH_TOLERANCE) * overlaps / divisors  # eq. 1
                if choices.any():
                    best = choices.argmax()  # eq. 2
                    return Retrieved(stored.episodes[best], float(matches[best]))
        return None


Retrieval = GradedSubsequence | CommonSubsequence | SequenceCode


def _as_bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
