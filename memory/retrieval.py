"""Two ways to find the episode that a sequence of events comes from: by common subsequence, and the paper's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.art import MATCH_TOLERANCE
from memory.checks import Floats, number

Cue = Sequence[Sequence[int]]
"""For each event of a cue, the nodes that it activates."""

GAP = -1


class Retrieved(NamedTuple):
    """An episode's number, and how well it matches the cue, from 0 to 1."""

    episode: int
    match: float


class Tape:
    """The nodes of all episodes end to end, each episode followed by a gap, so that one operation searches them all."""

    def __init__(self, episodes: Mapping[int, Sequence[int]]) -> None:
        self.episodes = list(episodes)
        self.lengths = np.array([len(nodes) for nodes in episodes.values()])
        self.gaps = np.cumsum(self.lengths + 1) - 1
        self.nodes = np.concatenate([part for nodes in episodes.values() for part in (nodes, [GAP])])

    def holds(self, nodes: Sequence[int]) -> NDArray[np.bool_]:
        """Which positions hold one of the nodes."""
        return np.asarray(self.nodes == nodes[0]) if len(nodes) == 1 else np.isin(self.nodes, nodes)


@dataclass(frozen=True)
class CommonSubsequence:
    """The episode that holds most of the cue's events in their order.

    A tie goes to the episode in which more of the cue's neighbours are neighbours too, then to the shorter, then to the
    newer. The match is the share of the cue that the episode holds, and must reach `vigilance`.
    """

    vigilance: float = 0.0

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)

    def search(self, tape: Tape, cue: Cue) -> Retrieved | None:
        # The bit-parallel row of the usual table: a cleared bit marks a position where the common length grows.
        # The gaps stay clear, which stops a carry from running into the next episode.
        events = row = _as_bits(tape.nodes != GAP)
        neighbours, before = np.zeros(len(tape.episodes), int), np.zeros(len(tape.nodes), bool)
        for nodes in cue:
            here = tape.holds(nodes)
            hits = row & _as_bits(here)
            row = ((row + hits) | (row - hits)) & events
            neighbours[np.searchsorted(tape.gaps, (before[:-1] & here[1:]).nonzero()[0])] += 1  # once an episode
            before = here
        cleared = np.frombuffer((row ^ events).to_bytes(len(tape.nodes) // 8 + 1, "little"), np.uint8)
        positions = np.unpackbits(cleared, bitorder="little").nonzero()[0]
        common = np.bincount(np.searchsorted(tape.gaps, positions), minlength=len(tape.episodes))
        best = np.lexsort((-tape.lengths, neighbours, common))[-1]
        match = float(common[best]) / len(cue)
        return Retrieved(tape.episodes[best], match) if match and match >= self.vigilance else None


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

    def search(self, tape: Tape, cue: Cue) -> Retrieved | None:
        # The weights from F2 to F3 as a sparse matrix, with an entry for the last place of each node in each episode.
        places = (tape.nodes != GAP).nonzero()[0][::-1]
        owners = np.searchsorted(tape.gaps, places)
        _, last = np.unique(tape.nodes[places] * len(tape.episodes) + owners, return_index=True)
        places, owners = places[last], owners[last]
        nodes = tape.nodes[places]
        weights: Floats = (1 - self.tau) ** (tape.gaps[owners] - 1 - places)
        divisors = self.alpha + np.bincount(owners, weights)

        y = np.zeros(max(nodes.max(), *(max(active, default=0) for active in cue)) + 1)
        for presented, active in enumerate(cue, start=1):
            y *= 1 - self.tau
            y[list(active)] = 1.0
            if (self.continuous or presented == len(cue)) and y.any():
                overlaps = np.bincount(owners, np.minimum(y[nodes], weights))
                matches = overlaps / y.sum()  # eq. 3
                choices = (matches >= self.vigilance - MATCH_TOLERANCE) * overlaps / divisors  # eq. 1
                if choices.any():
                    best = choices.argmax()  # eq. 2
                    return Retrieved(tape.episodes[best], float(matches[best]))
        return None


Retrieval = CommonSubsequence | SequenceCode


def _as_bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
