"""Recall by named fields: where in which episodes a cue is met, and what came next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats
from memory.fields import Value
from memory.matching import Matcher

NamedCue = Sequence[Mapping[str, Any]]
"""Events in their order, each with some of its fields by name."""


@dataclass(frozen=True)
class Recalled:
    """An episode that meets a cue. It stays as it is, even once the episode is forgotten."""

    episode: int
    match: float  # from 0 to 1
    places: tuple[int, ...]  # for each event of the cue, the index in the episode of the event that matched it
    _packed: bytes = field(repr=False)
    _matcher: Matcher = field(repr=False, compare=False)

    @property
    def place(self) -> int:
        """Where the match ends."""
        return self.places[-1]

    @property
    def length(self) -> int:
        """The number of events in the episode."""
        return len(self._packed) // self._matcher.events.size

    @property
    def event(self) -> dict[str, Value]:
        """The event at `place`."""
        return self.at(self.place)

    @property
    def ending(self) -> dict[str, Value]:
        """The episode's last event."""
        return self.at(-1)

    def at(self, index: int) -> dict[str, Value]:
        """Any event of the episode."""
        return self._matcher.named(self._matcher.events.read(self._packed, range(self.length)[index]))

    def after(self, most: int | None = None) -> list[dict[str, Value]]:
        """What came next: the events that follow `place`, or the first `most` of them."""
        return [self.at(index) for index in range(self.place + 1, self.length)[:most]]


class RecalledEvents(NamedTuple):
    """Events that meet a cue, the best first, as arrays with one entry an event."""

    episodes: NDArray[np.intp]
    places: NDArray[np.intp]
    matches: Floats
    values: dict[str, Floats]  # by field, as they were stored


class Matches(NamedTuple):
    """Each way in which a cue is met, in the order of the table."""

    positions: NDArray[np.intp]  # one row for each event of the cue
    matches: Floats

    def best(self) -> int:
        """Returns the index of the best match, and of the latest among equals."""
        return len(self.matches) - 1 - int(self.matches[::-1].argmax())

    def ranked(self) -> NDArray[np.intp]:
        """Returns the indices of all matches, the best first and the latest first among equals."""
        return self.matches.argsort(kind="stable")[::-1]

    def best_of_each(self, groups: NDArray[np.intp]) -> "Matches":
        """Returns each group's best match, the latest among equals. `groups` numbers each match's group, in runs."""
        begins = np.ones(len(groups), bool)
        begins[1:] = groups[1:] != groups[:-1]
        starts = begins.nonzero()[0]
        if len(starts) == len(groups):
            return self
        tops = np.maximum.reduceat(self.matches, starts).take(begins.cumsum() - 1)
        best = np.maximum.reduceat(np.arange(len(groups)) * (self.matches == tops), starts)
        return Matches(self.positions.take(best, axis=1), self.matches.take(best))


def find(matcher: Matcher, cue: NamedCue, vigilance: float) -> Matches:
    """From each event that resonates with the cue's first, go on to the next that resonates with its second, and so
    on, within the episode."""
    if not cue or not all(isinstance(event, Mapping) and event for event in cue):
        names = ", ".join(matcher.events.fields)
        raise ValueError(f"a cue is one or more dictionaries, each with some of the keys {names}")
    starts, matches = matcher.resonant(cue[0], vigilance)
    positions, episodes = starts[None], matcher.stored.marks[0]
    for event in cue[1:]:
        hits, degrees = matcher.resonant(event, vigilance)
        following = hits.searchsorted(positions[-1], side="right")
        kept = np.append(episodes.take(hits), -1).take(following) == episodes.take(positions[-1])
        following = following[kept]
        positions, matches = np.vstack([positions[:, kept], hits[following]]), matches[kept] + degrees[following]
    return Matches(positions, matches / len(cue) if len(cue) > 1 else matches)
