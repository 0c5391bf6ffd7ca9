"""The closed episodes, laid out so that one operation searches them all."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats
from memory.events import nodes_of

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class EpisodeTable:
    """The events of all episodes end to end, oldest first, each episode followed by a gap.

    A forgotten episode only lengthens a gap. Gaps are closed when room runs out, so that adding or removing an episode
    takes time in proportion to its own length.
    """

    def __init__(self, fields: int) -> None:
        self._columns: Floats = np.zeros((fields, 0))
        self._marks: Ints = np.zeros((2, 0), np.int64)
        self._held: Flags = np.zeros(0, bool)
        self._spans: dict[int, tuple[int, int]] = {}  # by episode: its first position, and the one after its last
        self._size = 0
        self._ranges: dict[int, tuple[float, float]] = {}
        self._nodes: Ints | None = None

    def __len__(self) -> int:
        return self._size

    @property
    def columns(self) -> Floats:
        """The values of the events, with one row a field. In a gap, the values mean nothing."""
        return self._columns[:, : self._size]

    @property
    def marks(self) -> Ints:
        """The marks are two rows: the number of each event's episode, and its index there."""
        return self._marks[:, : self._size]

    @property
    def held(self) -> Flags:
        """Whether each position holds an event, which it does not in a gap."""
        return self._held[: self._size]

    def at(self, positions: NDArray[np.intp]) -> tuple[Ints, Floats]:
        """The `marks` and the `columns` of some positions."""
        return self._marks.take(positions, axis=1), self._columns.take(positions, axis=1)

    def extend(self, episodes: Mapping[int, Floats]) -> None:
        """Add episodes, each with one row an event. One that has the number of an earlier one replaces it."""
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
        """Replaces the values of an episode's events, which keep their places."""
        self._columns[:, slice(*self._spans[episode])] = table.T
        self._ranges, self._nodes = {}, None

    def _make_room(self, needed: int) -> int:
        """Close the gaps, grow if that frees little, and return the first free position."""
        kept = (self.held | np.roll(self.held, 1)).nonzero()[0]
        if len(kept) < len(self):
            for row in (*self._columns, *self._marks, self._held):  # in place, so that the heap does not creep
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
        """The numbers of the episodes, in the order of `lengths` and `gaps`."""
        return list(self._spans)

    @property
    def lengths(self) -> Ints:
        return np.array([stop - start for start, stop in self._spans.values()], np.int64)

    @property
    def gaps(self) -> Ints:
        """The position after each episode. Searching these for a position gives its episode's place in `episodes`."""
        return np.array([stop for _, stop in self._spans.values()], np.int64)

    @property
    def nodes(self) -> Ints:
        """The node of each event that is held, in order."""
        if self._nodes is None:
            self._nodes, _ = nodes_of([self.columns.T[self.held]])
        return self._nodes

    def range(self, field: int) -> tuple[float, float]:
        """The least and the greatest value of a field; 0 and 0 if there is no episode."""
        if field not in self._ranges:
            values = self.columns[field][self.held]
            self._ranges[field] = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        return self._ranges[field]
