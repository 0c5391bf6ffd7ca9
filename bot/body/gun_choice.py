"""Choosing a gun: by a fixed table, or by chance."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.decision import Why
from bot.gun import Gun
from bot.tick import Tick

USUAL_DISTANCE = 800.0
_WORTH_A_CHANGE = 1.35  # a change of weapon costs about half a second without fire
_IN_A_FIGHT = 1.0  # seconds since an enemy was in sight
_ENCOUNTER_GAP = 3.0
_UNLISTED = 15.0  # a mod's weapon: better than nothing, worse than a good stock one
_SELECTIONS_KEPT = 1024

Table = Mapping[tuple[str, bool], tuple[float, ...]]
Selected = TypeVar("Selected")


class Selection(NamedTuple):
    """A gun, with the ranking behind it and what chose it."""

    gun: Gun
    ranking: tuple[tuple[str, float], ...]
    reason: str

    def explain(self, why: Why) -> Why:
        """The reasons for a behaviour, with those for this gun added."""
        return Why(why.rule, why.value, why.exploring, self.ranking, self.reason, *why[5:])


def fighting_distance(tick: Tick) -> float:
    """The distance to the enemy, or the one at which the next is likely to appear."""
    return USUAL_DISTANCE if tick.distance is None else tick.distance


def select_best(values: Mapping[Gun, float], tick: Tick, reason: str) -> Selection:
    """The most valuable gun, except that the weapon in hand is kept in a fight unless it is clearly worse."""
    return _select(values, _weapon_to_keep(tick), reason)


def _weapon_to_keep(tick: Tick) -> str | None:
    return tick.weapon if tick.unseen_for < _IN_A_FIGHT else None


def _select(values: Mapping[Gun, float], kept: str | None, reason: str) -> Selection:
    ranking = sorted(values, key=values.__getitem__, reverse=True)
    gun = ranking[0]
    if kept is not None and gun.weapon != kept:
        held = [other for other in ranking if other.weapon == kept]
        if held and values[gun] < _WORTH_A_CHANGE * values[held[0]]:
            gun, reason = held[0], "kept in hand"
    return Selection(gun, tuple([(other.label, round(values[other], 1)) for other in ranking]), reason)


class CachedSelection(Generic[Selected]):
    """Calls `select(tick, band)` only when the band of distance, the guns, the one in hand or the fight changes."""

    def __init__(self, select: Callable[[Tick, int], Selected], band_of: Callable[[float], int]) -> None:
        self._select = select
        self._band_of = band_of
        self._situation: object = None
        self._selected: Selected

    def __call__(self, tick: Tick) -> Selected:
        band = self._band_of(fighting_distance(tick))
        situation = band, tick.guns, tick.weapon, tick.unseen_for < _IN_A_FIGHT
        if situation != self._situation:
            self._situation, self._selected = situation, self._select(tick, band)
        return self._selected

    def forget(self) -> None:
        """For when what `select` knows has changed."""
        self._situation = None


class TableChoice:
    """Ranks guns by the damage a second that was measured for each distance band."""

    def __init__(self, table: Table = DAMAGE_PER_SECOND) -> None:
        self._table = table
        self._selections: dict[object, Selection] = {}

    def select(self, tick: Tick) -> Selection:
        situation = band, guns, kept = bisect(BANDS, fighting_distance(tick)), tick.guns, _weapon_to_keep(tick)
        selection = self._selections.get(situation)
        if selection is None:
            if len(self._selections) >= _SELECTIONS_KEPT:
                self._selections.clear()
            selection = self._selections[situation] = _select(self._values(band, guns), kept, "table")
        return selection

    def _values(self, band: int, guns: tuple[Gun, ...]) -> dict[Gun, float]:
        return {gun: self._table[gun][band] if gun in self._table else _UNLISTED for gun in guns}


class RandomChoice:
    """Draws a gun for each encounter, ahead of it, so that chance loses no more time to changes than the table."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._gun: Gun | None = None
        self._guns: tuple[Gun, ...] = ()
        self._used = False

    def select(self, tick: Tick) -> Selection:
        between_encounters = tick.unseen_for > _ENCOUNTER_GAP
        stale = between_encounters and (self._used or tick.guns != self._guns)
        if stale or self._gun not in tick.guns:
            self._gun, self._guns, self._used = self._rng.choice(tick.guns), tick.guns, False
        self._used |= tick.enemy is not None
        assert self._gun is not None
        return Selection(self._gun, (), "chance")
