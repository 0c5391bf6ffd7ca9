"""This module lays out the closed episodes in arrays, so that one NumPy operation can search them all."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats
from memory.events import nodes_of

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class EpisodeTable:
    """An `EpisodeTable` holds the events of all episodes end to end, oldest first, with a gap after each episode.

    Forgetting an episode only lengthens a gap. Gaps are closed when room runs out, so that adding or removing an
    episode takes time in proportion to its own length.
    """

    def __init__(self, fields: int) -> None:
        self._columns: Floats = np.zeros((fields, 0))
        self._marks: Ints = np.zeros((2, 0), np.int64)
        self._held: Flags = np.zeros(0, bool)
        self._spans: dict[int, tuple[int, int]] = {}  # each episode's first position, and the one after its last
        self._size = 0
        self._ranges: dict[int, tuple[float, float]] = {}
        self._nodes: Ints | None = None

    def __len__(self) -> int:
        return self._size

    @property
    def columns(self) -> Floats:
        """Return the values of the events, with a row for each field. The values in a gap mean nothing."""
        return self._columns[:, : self._size]

    @property
    def marks(self) -> Ints:
        """Return two rows: the number of each event's episode, and the event's index in that episode."""
        return self._marks[:, : self._size]

    @property
    def held(self) -> Flags:
        """Return whether each position holds an event, as opposed to being in a gap."""
        return self._held[: self._size]

    def at(self, positions: NDArray[np.intp]) -> tuple[Ints, Floats]:
        """Return the `marks` and the `columns` at some positions."""
        return self._marks.take(positions, axis=1), self._columns.take(positions, axis=1)

    def extend(self, episodes: Mapping[int, Floats]) -> None:
        """Add episodes by number, each with a row for each event. An episode replaces any with the same number."""
        for episode in episodes:
            self._held[slice(*self._spans.pop(episode, (0, 0)))] = False
        start, needed = len(self), sum(len(table) + 1 for table in episodes.values())
        if start + needed > len(self._held):
            start = self._make_room(needed)
        for episode, table in episodes.items():
            stop = start + len(table)
            self._columns[:, start:stop] = table.T
            self._marks[0, start:stop], self._marks[1, start:stop] = episode, np.arange(len(table))
            self._held[start:stop], self._spans[episode] = True, (start, stop)
            start = stop + 1
        self._size, self._ranges, self._nodes = start, {}, None

    def rewrite(self, episode: int, table: Floats) -> None:
        """Replace the values of an episode's events, which keep their positions."""
        self._columns[:, slice(*self._spans[episode])] = table.T
        self._ranges, self._nodes = {}, None

    def _make_room(self, needed: int) -> int:
        """Close the gaps, grow if that frees little, and return the first free position."""
        kept = (self.held | np.roll(self.held, 1)).nonzero()[0]
        if len(kept) < len(self):
            # in place, so that the process's memory does not grow
            for row in (*self._columns, *self._marks, self._held):
                row[: len(kept)] = row.take(kept)
            self._held[len(kept) :] = False
            stops = np.cumsum(self.lengths + 1) - 1
            starts = stops - self.lengths
            self._spans = dict(zip(self._spans, zip(starts.tolist(), stops.tolist(), strict=True), strict=True))
        if (wanted := len(kept) + needed) > 0.9 * len(self._held):
            more = 0, wanted + wanted // 3 - len(self._held)
            self._columns, self._marks = np.pad(self._columns, ((0, 0), more)), np.pad(self._marks, ((0, 0), more))
            self._held = np.pad(self._held, more)
        return len(kept)

    @property
    def episodes(self) -> list[int]:
        """Return the numbers of the episodes, in the same order as `lengths` and `gaps`."""
        return list(self._spans)

    @property
    def lengths(self) -> Ints:
        """Return the number of events in each episode."""
        return np.array([stop - start for start, stop in self._spans.values()], np.int64)

    @property
    def gaps(self) -> Ints:
        """Return the position after each episode. A binary search of these finds a position's index in `episodes`."""
        return np.array([stop for _, stop in self._spans.values()], np.int64)

    @property
    def nodes(self) -> Ints:
        """Return the F2 node of each stored event, in order. Equal events have the same node."""
        if self._nodes is None:
            self._nodes, _ = nodes_of([self.columns.T[self.held]])
        return self._nodes

    def range(self, field: int) -> tuple[float, float]:
        """Return the least and the greatest stored value of a field, or (0, 0) if there is no episode."""
        if field not in self._ranges:
            values = self.columns[field][self.held]
            self._ranges[field] = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        return self._ranges[field]
