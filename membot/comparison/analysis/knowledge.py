"""Pools what a bot's runs learned, for the report."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.knowledge import Knowledge

BAND_EDGES = (0, 300, 600, 900, 1200, 1600, 2000, 2500)  # in game units; the last band has no end
BAND_LABELS = (*(f"{low}\N{EN DASH}{high}" for low, high in itertools.pairwise(BAND_EDGES)), "2500+")
ENOUGH_SECONDS = 5  # of fire in a band, for its value to be shown


@dataclass
class Pooled:
    """A weighted mean, and the weight of the evidence behind it."""

    weight: float = 0.0
    total: float = 0.0

    def add(self, value: float, weight: float) -> None:
        if weight > 0 and math.isfinite(value * weight):
            self.weight += weight
            self.total += value * weight

    @property
    def mean(self) -> float:
        return self.total / self.weight if self.weight else 0.0

    @property
    def enough(self) -> bool:
        return self.weight >= ENOUGH_SECONDS


@dataclass(frozen=True)
class CommonRule:
    condition: str
    action: str
    value: float
    visits: float
    runs: int


def weapon_map(runs: Sequence[Knowledge]) -> dict[str, list[Pooled]]:
    """For each weapon, its value in each distance band, weighted by seconds of fire. The most fired comes first."""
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
    """The rules that were used most, over all runs."""
    pooled: dict[tuple[str, str], Pooled] = defaultdict(Pooled)
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for index, knowledge in enumerate(runs):
        for rule in knowledge.rules:
            pooled[rule.condition, rule.then].add(rule.value, rule.visits)
            holders[rule.condition, rule.then].add(index)
    rules = [CommonRule(*key, found.mean, found.weight, len(holders[key])) for key, found in pooled.items()]
    return sorted(rules, key=lambda rule: -rule.visits)[:limit]
