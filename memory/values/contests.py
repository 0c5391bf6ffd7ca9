"""This module finds the winning categories for many situations and options at once, by eq. 1-3."""

from collections.abc import Sequence

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART
from memory.checks import Floats
from memory.values.coding import ALPHA, Indices


class Contests:
    """`Contests` holds all the competitions among the categories of some networks in one pass over their weights.

    A contest is the competition among the categories that belong to one layer and hold for the same options. The
    categories are numbered through all the networks, in order. The weights are read anew for each cue, but a new
    `Contests` is needed whenever a category is added or replaced.

    Args:
        networks: The networks, each of which has a complement-coded channel named "situation".
        table: The number of the contest that answers for each layer (a row) and option (a column).
        entered: The number of the contest in which each category takes part.
        least: The overlap with a cue (the numerator of eq. 3) that each category needs in order to compete. A category
            whose box contains the cue always competes.
    """

    def __init__(self, networks: Sequence[FusionART], table: Indices, entered: Indices, least: Floats) -> None:
        self._networks, self.table, self.entered, self.least = networks, table, entered, least
        # Most contests are empty. So that they cost nothing, a contest's result is kept under the number of one of its
        # categories, and all the empty ones share the place -1.
        self._places = np.full(table.max() + 1, -1, np.intp)
        self._places[entered] = np.arange(len(entered))
        self._place_of = self._places[entered]

    def winners(self, cues: Floats, options: Indices | Sequence[int]) -> Indices:
        """Return the winning categories by cue, layer and option, with -1 where none resonates.

        `cues` has one complement-coded situation in each row.
        """
        by_network = [art.columns("situation") for art in self._networks]
        weights = np.concatenate([weights for weights, _ in by_network], axis=1)
        divisors = np.concatenate([divisors for _, divisors in by_network])
        overlaps = np.add.reduce(np.minimum(weights, cues[:, :, None]), axis=1)
        needed = np.minimum(self.least, divisors - ALPHA) - MATCH_TOLERANCE
        passing = (overlaps >= needed).ravel().nonzero()[0][::-1]  # eq. 3
        order = (overlaps / divisors).take(passing).argsort(kind="stable")  # eq. 1; the best and lowest comes last
        cue, category = np.divmod(passing.take(order), len(divisors))
        winners = np.empty((len(cues), len(divisors) + 1), np.intp)
        winners.fill(-1)
        winners[cue, self._place_of.take(category)] = category  # eq. 2: of several writes to one entry, the last stays
        return winners.take(self._places.take(self.table.take(options, axis=1)), axis=1)
