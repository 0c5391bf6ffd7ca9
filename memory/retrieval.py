"""This module has three methods of finding the episode that a sequence of events comes from."""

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
"""A cue holds the values that each of its events gives, by the positions of their fields."""

_STEPS = 10**9  # scores are counted in whole steps of 1 / _STEPS, so that equal sums tie exactly
_CLOSE = 0.04  # an event's score falls by a factor of e for each such loss of match
_UNBROKEN = 0.3  # an event's score is greater by this share if it directly follows the last one aligned


class Retrieved(NamedTuple):
    """`Retrieved` is the answer of `EpisodicMemory.retrieve`.

    Attributes:
        episode: The number of the episode that was found.
        match: How well it matches the cue, from 0 to 1.
    """

    episode: int
    match: float


@dataclass(frozen=True)
class GradedSubsequence:
    """`GradedSubsequence` retrieves by sequence alignment, in which similar events count as well as equal ones.

    This is the default method, and is not in the paper. It aligns the cue's events in order with those of each episode,
    and may skip events on either side. An event's match is the mean over its fields, and an episode's match is the mean
    over the cue's events.

    Among the episodes that pass, one close event counts for more than several rough ones, which any long episode has.
    An unbroken run counts for more than a broken one. A tie goes to the shorter episode, and then to the newer.

    Attributes:
        vigilance: The match that an episode must reach, from 0 to 1.
        event_vigilance: The match that two events must reach in order to be aligned, from 0 to 1.
    """

    vigilance: float = 0.0
    event_vigilance: float = 0.85

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)
        number("event_vigilance", self.event_vigilance, 0, 1)

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        """Return the best episode for `cue` among those of `matcher`, or None. `EpisodicMemory.retrieve` calls this."""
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
    """An `_Alignment` finds the greatest sum of scores that a cue's events can take in order, in all episodes at once.

    It keeps the last row of the usual dynamic-programming table, shifted by one so that the gap before an episode is
    that episode's column 0. Each episode's scores start above those of all earlier episodes, so that a running maximum
    never carries over from one to the next.
    """

    def __init__(self, stored: EpisodeTable, events: int, unbroken: float = 0.0) -> None:
        self._gaps, self._unbroken = stored.gaps, unbroken
        self._floors = np.arange(len(self._gaps)) * round((events + 1) * (1 + unbroken) * _STEPS)
        self._best = np.repeat(self._floors, np.diff(self._gaps, prepend=-1))
        self._ending = np.full_like(self._best, -_STEPS)  # the best sum that aligns the cue's latest event here, if any

    def add(self, scores: Floats) -> None:
        """Align the next event of the cue, given its score from 0 to 1 at each position."""
        gains = np.rint(scores[:-1] * _STEPS).astype(np.int64)
        before = np.maximum(self._best[:-1], self._ending[:-1] + (gains * self._unbroken).astype(np.int64))
        self._ending[1:] = np.where(gains, before + gains, -_STEPS)
        self._best = np.maximum.accumulate(np.maximum(self._best, self._ending))

    def totals(self) -> Floats:
        return np.asarray((self._best[self._gaps] - self._floors) / _STEPS)


@dataclass(frozen=True)
class CommonSubsequence:
    """`CommonSubsequence` retrieves the episode that has the longest common subsequence with the cue.

    Only equal events count. A tie goes to the episode in which more of the cue's adjacent events are adjacent too, then
    to the shorter episode, and then to the newer.

    Attributes:
        vigilance: The share of the cue's events that the episode must hold in order, from 0 to 1. That share is also
            the result's `match`.
    """

    vigilance: float = 0.0

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        """Return the best episode for `cue` among those of `matcher`, or None. `EpisodicMemory.retrieve` calls this."""
        return self.among(matcher.stored, [matcher.equal(event) for event in cue])

    def among(self, stored: EpisodeTable, cue: Sequence[NDArray[np.intp]]) -> Retrieved | None:
        """Search the table `stored` as `search` does, where `cue` lists the positions that equal each cue event."""
        # This is the bit-parallel form of a row of the dynamic-programming table: a cleared bit marks a position where
        # the common length grows. The gaps stay clear, which stops a carry from running into the next episode.
        events = row = _as_bits(stored.held)
        gaps = stored.gaps
        neighbours, before = np.zeros(len(gaps), int), np.zeros(len(stored), bool)
        for equal in cue:
            here = np.zeros(len(stored), bool)
            here[equal] = True
            hits = row & _as_bits(here)
            row = ((row + hits) | (row - hits)) & events
            # an episode gains at most 1 for each cue event
            neighbours[gaps.searchsorted(equal[before[equal - 1]])] += 1
            before = here
        cleared = np.frombuffer((row ^ events).to_bytes(len(stored) // 8 + 1, "little"), np.uint8)
        positions = np.unpackbits(cleared, bitorder="little").nonzero()[0]
        common = np.bincount(gaps.searchsorted(positions), minlength=len(gaps))
        best = np.lexsort((-stored.lengths, neighbours, common))[-1]
        match = float(common[best]) / len(cue)
        return Retrieved(stored.episodes[best], match) if match and match >= self.vigilance else None


@dataclass(frozen=True)
class SequenceCode:
    """`SequenceCode` is the paper's method of retrieval (Wang et al. 2012, section III-B).

    Each distinct event is a node. A node's activation is set to 1 when its event occurs, and decays at each later
    event, so that the activations code the order. The cue's code is compared with each episode's by eq. 1-3. Only equal
    events count.

    Attributes:
        tau: The share of its activation that a node loses at each event.
        vigilance: The match (eq. 3) that an episode must reach, from 0 to 1.
        alpha: The choice parameter of eq. 1.
        continuous: Whether the search is repeated after each event of the cue, and ends at the first resonance.
            Otherwise only the whole cue is compared.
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
        """Return each node's activation after the sequence `nodes`. For a repeated node, only its last place counts."""
        return {node: (1 - self.tau) ** (len(nodes) - 1 - place) for place, node in enumerate(nodes)}

    def search(self, matcher: Matcher, cue: Cue) -> Retrieved | None:
        """Return the best episode for `cue` among those of `matcher`, or None. `EpisodicMemory.retrieve` calls this."""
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
