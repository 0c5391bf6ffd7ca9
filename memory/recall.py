"""This module recalls by named fields: it finds where in the episodes a cue is matched, and what came next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats
from memory.fields import Value
from memory.matching import Matcher

NamedCue = Sequence[Mapping[str, Any]]
"""A named cue is a sequence of events in their order, each with some of its fields by name."""


@dataclass(frozen=True)
class Recalled:
    """A `Recalled` is an episode that matches a cue, together with the place of the match in it.

    It holds its own copy of the events, so it stays usable after the episode is forgotten. Its methods give an event as
    a dictionary by field name.

    Attributes:
        episode: The number of the episode.
        match: How well the cue is matched, from 0 to 1.
        places: For each event of the cue, the index in the episode of the event that matched it.
    """

    episode: int
    match: float
    places: tuple[int, ...]
    _packed: bytes = field(repr=False)
    _matcher: Matcher = field(repr=False, compare=False)

    @property
    def place(self) -> int:
        """Return the index in the episode of the event that matched the cue's last event."""
        return self.places[-1]

    @property
    def length(self) -> int:
        """Return the number of events in the episode."""
        return len(self._packed) // self._matcher.events.size

    @property
    def event(self) -> dict[str, Value]:
        """Return the event that matched the cue's last event."""
        return self.at(self.place)

    @property
    def ending(self) -> dict[str, Value]:
        """Return the episode's last event."""
        return self.at(-1)

    def at(self, index: int) -> dict[str, Value]:
        """Return the episode's event at `index`. A negative index counts from the end."""
        return self._matcher.named(self._matcher.events.read(self._packed, range(self.length)[index]))

    def after(self, most: int | None = None) -> list[dict[str, Value]]:
        """Return the events that followed the match, or only the first `most` of them."""
        return [self.at(index) for index in range(self.place + 1, self.length)[:most]]


class RecalledEvents(NamedTuple):
    """`RecalledEvents` holds the events that match a cue, the best first, as arrays with one entry for each event.

    Attributes:
        episodes: The number of each event's episode.
        places: The index of each event in its episode.
        matches: How well each event matches the cue, from 0 to 1.
        values: An array of the events' values for each field, by name. They are the stored numbers, and not words.
    """

    episodes: NDArray[np.intp]
    places: NDArray[np.intp]
    matches: Floats
    values: dict[str, Floats]


class Matches(NamedTuple):
    """`Matches` lists every way in which a cue is matched, in the order of the episode table."""

    positions: NDArray[np.intp]  # a row for each event of the cue, and a column for each match
    matches: Floats

    def best(self) -> int:
        """Return the index of the best match, which is the latest among equals."""
        return len(self.matches) - 1 - int(self.matches[::-1].argmax())

    def ranked(self) -> NDArray[np.intp]:
        """Return the indices of all matches, the best first and the latest first among equals."""
        return self.matches.argsort(kind="stable")[::-1]

    def best_of_each(self, groups: NDArray[np.intp]) -> "Matches":
        """Return the best match of each group, which is the latest among equals.

        `groups` gives the group of each match. The members of a group must be adjacent.
        """
        begins = np.ones(len(groups), bool)
        begins[1:] = groups[1:] != groups[:-1]
        starts = begins.nonzero()[0]
        if len(starts) == len(groups):
            return self
        tops = np.maximum.reduceat(self.matches, starts).take(begins.cumsum() - 1)
        best = np.maximum.reduceat(np.arange(len(groups)) * (self.matches == tops), starts)
        return Matches(self.positions.take(best, axis=1), self.matches.take(best))


def find(matcher: Matcher, cue: NamedCue, vigilance: float) -> Matches:
    """Return every match of a cue within one episode.

    A match starts at an event that resonates with the cue's first event. It goes on to the next event that resonates
    with the cue's second, and so on.
    """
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
