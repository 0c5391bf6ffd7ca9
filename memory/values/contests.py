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
        places = np.full(table.max() + 1, -1, np.intp)
        places[entered] = np.arange(len(entered))
        self._place_by_category, self._place_by_option = places[entered], places[table]

    def winners(self, cues: Floats, options: Indices | Sequence[int]) -> Indices:
        """Return the winning categories by cue, layer and option, with -1 where none resonates.

        `cues` has one complement-coded situation in each row.
        """
        all_weights, all_divisors = zip(*[art.columns("situation") for art in self._networks], strict=True)
        weights, divisors = np.concatenate(all_weights, axis=1), np.concatenate(all_divisors)
        overlaps = np.add.reduce(np.minimum(weights, cues[:, :, None]), axis=1)  # |x ^ w|, by cue and category
        needed = np.minimum(self.least, divisors - ALPHA) - MATCH_TOLERANCE
        passing = (overlaps >= needed).ravel().nonzero()[0][::-1]  # eq. 3, with the lowest numbers last
        cue, category = np.divmod(passing, len(divisors))
        choices = overlaps.ravel()[passing] / divisors[category]  # eq. 1
        width = len(divisors) + 1
        contest, best = cue * width + self._place_by_category[category], np.zeros(len(cues) * width)
        np.maximum.at(best, contest, choices)
        won = choices >= best[contest]  # eq. 2
        winners = np.empty(len(best), np.intp)
        winners.fill(-1)
        winners[contest[won]] = category[won]  # in a tie, the last write stays
        return winners.reshape(-1, width).take(self._place_by_option.take(options, axis=1), axis=1)
