"""The closed episodes, laid out so that one operation searches them all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats

GAP = -1
Ints = NDArray[np.int64]


class Tape:
    """The nodes of all episodes end to end, oldest first, each episode followed by a gap."""

    def __init__(self, fields: int) -> None:
        self.episodes: list[int] = []
        self.lengths: Ints = np.empty(0, np.int64)
        self.gaps: Ints = np.empty(0, np.int64)
        self.nodes: Ints = np.empty(0, np.int64)
        self._bounds: Floats = np.empty((0, 2, fields))  # each episode's least and greatest value in each field
        self._range: tuple[list[float], list[float]] | None = None

    def append(self, episodes: Sequence[tuple[int, Sequence[int]]], columns: Floats) -> None:
        """Add episodes, each as its number and its nodes. `columns` has the nodes' values."""
        tables = (columns[:, nodes] for _, nodes in episodes)
        self.episodes += [episode for episode, _ in episodes]
        self.lengths = np.concatenate([self.lengths, *([len(nodes)] for _, nodes in episodes)])
        self.nodes = np.concatenate([self.nodes, *([*nodes, GAP] for _, nodes in episodes)])
        self._bounds = np.concatenate([self._bounds, *([[each.min(axis=1), each.max(axis=1)]] for each in tables)])
        self._changed()

    def remove(self, episode: int) -> list[int]:
        """Take an episode out, and return its nodes."""
        k = self.episodes.index(episode)
        start, gap = self.gaps[k] - self.lengths[k], self.gaps[k]
        nodes: list[int] = self.nodes[start:gap].tolist()
        del self.episodes[k]
        self.nodes = np.concatenate([self.nodes[:start], self.nodes[gap + 1 :]])
        self.lengths, self._bounds = np.delete(self.lengths, k), np.delete(self._bounds, k, axis=0)
        self._changed()
        return nodes

    def _changed(self) -> None:
        self.gaps = np.cumsum(self.lengths + 1) - 1
        self._range = None

    @property
    def range(self) -> tuple[list[float], list[float]]:
        """The least and the greatest value of each field. There must be an episode."""
        if self._range is None:
            self._range = self._bounds[:, 0].min(axis=0).tolist(), self._bounds[:, 1].max(axis=0).tolist()
        return self._range

    def holds(self, nodes: Sequence[int]) -> NDArray[np.bool_]:
        """Which positions hold one of the nodes."""
        return np.asarray(self.nodes == nodes[0]) if len(nodes) == 1 else np.isin(self.nodes, nodes)

    def owners(self, positions: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each position, the place of its episode in `episodes`."""
        return np.searchsorted(self.gaps, positions)

    def starts(self, owners: NDArray[np.intp]) -> Ints:
        """The position of the first event of each of these episodes."""
        return self.gaps[owners] - self.lengths[owners]
