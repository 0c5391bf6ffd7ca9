"""This module pools what a bot learned in its separate runs, for the report."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.knowledge import Knowledge

BAND_EDGES = (0, 300, 600, 900, 1200, 1600, 2000, 2500)  # in game units; the last band has no end
BAND_LABELS = (*(f"{low}\N{EN DASH}{high}" for low, high in itertools.pairwise(BAND_EDGES)), "2500+")
ENOUGH_SECONDS = 5  # the seconds of fire that a band needs for its value to be shown


@dataclass
class Pooled:
    """A `Pooled` is a weighted mean that is built up one value at a time.

    Attributes:
        weight: The sum of the weights, which is the amount of evidence.
        total: The sum of the values, each times its weight.
    """

    weight: float = 0.0
    total: float = 0.0

    def add(self, value: float, weight: float) -> None:
        """Add a value, unless it is not finite or has no weight."""
        if weight > 0 and math.isfinite(value * weight):
            self.weight += weight
            self.total += value * weight

    @property
    def mean(self) -> float:
        """This is the weighted mean, or 0 if nothing has been added."""
        return self.total / self.weight if self.weight else 0.0

    @property
    def enough(self) -> bool:
        """This is true if the weights, taken as seconds of fire, are enough for the mean to be shown."""
        return self.weight >= ENOUGH_SECONDS


@dataclass(frozen=True)
class CommonRule:
    """A `CommonRule` is a rule pooled over runs, with its mean value, its total uses and the runs that have it."""

    condition: str
    action: str
    value: float
    visits: float
    runs: int


def weapon_map(runs: Sequence[Knowledge]) -> dict[str, list[Pooled]]:
    """Return each weapon's value in each distance band, weighted by seconds of fire. The most fired comes first."""
    rows: dict[str, list[Pooled]] = defaultdict(lambda: [Pooled() for _ in BAND_EDGES])
    for knowledge in runs:
        for rule in knowledge.weapons:
            high = max(rule.high, rule.low + 1)
            for cell, start, end in zip(rows[rule.weapon], BAND_EDGES, (*BAND_EDGES[1:], math.inf), strict=True):
                share = (min(high, end) - max(rule.low, start)) / (high - rule.low)
                cell.add(rule.value, share * rule.seconds)
    fired = {weapon: sum(cell.weight for cell in cells) for weapon, cells in rows.items()}
    return {weapon: rows[weapon] for weapon in sorted(fired, key=lambda weapon: -fired[weapon]) if fired[weapon]}


def commonest_rules(runs: Sequence[Knowledge], limit: int) -> list[CommonRule]:
    """Return up to `limit` rules, the most used first.

    The actions take turns to give their most used rule, so that the commonest action does not fill the list.
    """
    pooled: dict[tuple[str, str], Pooled] = defaultdict(Pooled)
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for index, knowledge in enumerate(runs):
        for rule in knowledge.rules:
            pooled[rule.condition, rule.then].add(rule.value, rule.visits)
            holders[rule.condition, rule.then].add(index)
    rules = [CommonRule(*key, found.mean, found.weight, len(holders[key])) for key, found in pooled.items()]
    by_action: dict[str, list[CommonRule]] = defaultdict(list)
    for common in sorted(rules, key=lambda rule: -rule.visits):
        by_action[common.action].append(common)
    by_turns = [rule for turn in itertools.zip_longest(*by_action.values()) for rule in turn if rule]
    return sorted(by_turns[:limit], key=lambda rule: -rule.visits)
