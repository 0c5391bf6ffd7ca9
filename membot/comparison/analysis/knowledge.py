"""Pools what a bot's runs learned, for the report. `Bot.knowledge` describes the input."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

BAND_EDGES = (0, 300, 600, 900, 1200, 1600, 2000, 2500)  # in game units; the last band has no end
BAND_LABELS = (*(f"{low}\N{EN DASH}{high}" for low, high in itertools.pairwise(BAND_EDGES)), "2500+")

Knowledge = Mapping[str, Any]
Entry = TypeVar("Entry")


class _Rule(msgspec.Struct):
    condition: str = msgspec.field(name="if")
    then: str
    value: float = 0.0
    visits: float = 1.0


class _WeaponRule(msgspec.Struct):
    weapon: str
    low: float
    high: float
    value: float
    seconds: float = 1.0


class _Change(msgspec.Struct):
    trial: int
    what: str = ""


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


@dataclass(frozen=True)
class CommonRule:
    condition: str
    action: str
    value: float
    visits: float
    runs: int


def _entries(knowledge: Knowledge, key: str, kind: type[Entry]) -> Iterator[Entry]:
    """A user's bot may put anything in its knowledge; what does not fit the format is left out of the report."""
    entries = knowledge.get(key)
    for entry in entries if isinstance(entries, list) else ():
        try:
            yield msgspec.convert(entry, kind)
        except msgspec.ValidationError:
            continue


def weapon_map(runs: Sequence[Knowledge]) -> dict[str, list[Pooled]]:
    """For each weapon, best first, its value in each distance band, weighted by seconds of fire."""
    rows: dict[str, list[Pooled]] = defaultdict(lambda: [Pooled() for _ in BAND_EDGES])
    overall: dict[str, Pooled] = defaultdict(Pooled)
    for knowledge in runs:
        for rule in _entries(knowledge, "weapons", _WeaponRule):
            high = max(rule.high, rule.low + 1)
            for cell, start, end in zip(rows[rule.weapon], BAND_EDGES, (*BAND_EDGES[1:], math.inf), strict=True):
                share = (min(high, end) - max(rule.low, start)) / (high - rule.low)
                cell.add(rule.value, share * rule.seconds)
            overall[rule.weapon].add(rule.value, rule.seconds)
    ranked = sorted(rows, key=lambda weapon: -overall[weapon].mean)
    return {weapon: rows[weapon] for weapon in ranked if overall[weapon].weight}


def commonest_rules(runs: Sequence[Knowledge], limit: int) -> list[CommonRule]:
    """The rules that were used most, over all runs."""
    pooled: dict[tuple[str, str], Pooled] = defaultdict(Pooled)
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for index, knowledge in enumerate(runs):
        for rule in _entries(knowledge, "rules", _Rule):
            pooled[rule.condition, rule.then].add(rule.value, rule.visits)
            holders[rule.condition, rule.then].add(index)
    rules = [CommonRule(*key, found.mean, found.weight, len(holders[key])) for key, found in pooled.items()]
    return sorted(rules, key=lambda rule: -rule.visits)[:limit]


def detections(knowledge: Knowledge) -> list[tuple[int, str]]:
    """For each change that the bot detected, the number of trials that had ended, and its own words."""
    return [(change.trial, change.what) for change in _entries(knowledge, "changes", _Change)]
