"""This module chooses a gun by a fixed table or at random, and has the helpers that other choosers share."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.decision import Why
from bot.gun import Gun
from bot.tick import Tick

USUAL_DISTANCE = 800.0
_WORTH_A_CHANGE = 1.35  # another weapon must be this many times as good, since a change stops the fire for about 0.5 s
_IN_A_FIGHT = 1.0  # the bot is in a fight for this many seconds after an enemy was in sight
_ENCOUNTER_GAP = 3.0  # an encounter is over after this many seconds without an enemy in sight
_UNLISTED = 15.0  # the damage per second assumed for a mod's weapon: better than nothing, worse than a good stock one
_SELECTIONS_KEPT = 1024

Table = Mapping[tuple[str, bool], tuple[float, ...]]
Selected = TypeVar("Selected")


class Selection(NamedTuple):
    """A `Selection` is a chosen gun, together with the explanation of the choice.

    Attributes:
        gun: The chosen gun.
        ranking: The label and score of each gun that was considered, best first.
        reason: What chose the gun, such as `"table"` or `"memory"`. It becomes `Why.gun_reason`.
    """

    gun: Gun
    ranking: tuple[tuple[str, float], ...]
    reason: str

    def explain(self, why: Why) -> Why:
        """Return a copy of `why` that also holds the ranking and the reason for this gun."""
        return Why(why.rule, why.value, why.exploring, self.ranking, self.reason, *why[5:])


def fighting_distance(tick: Tick) -> float:
    """Return the distance to the enemy in sight at `tick`, or else the usual distance at which one appears."""
    return USUAL_DISTANCE if tick.distance is None else tick.distance


def select_best(values: Mapping[Gun, float], tick: Tick, reason: str) -> Selection:
    """Select the gun with the highest value. In a fight, the weapon in hand is kept unless it is clearly worse.

    Args:
        values: The value of each gun that may be chosen, such as its damage per second.
        tick: The present tick.
        reason: What supplied the values, for `Selection.reason`.
    """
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
    """A `CachedSelection` repeats the result of `select(tick, band)` until the situation changes.

    The situation is the band of distance, the loaded guns, the weapon in hand, and whether the bot is in a fight.
    """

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
        """Drop the cached result. Call it when `select` has learned something."""
        self._situation = None


class TableChoice:
    """A `TableChoice` chooses guns from a table of measured damage per second in each band of distance."""

    def __init__(self, table: Table = DAMAGE_PER_SECOND) -> None:
        self._table = table
        self._selections: dict[object, Selection] = {}

    def select(self, tick: Tick) -> Selection:
        """Return the best loaded gun for the present distance."""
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
    """A `RandomChoice` draws one random gun for each encounter.

    It draws before the encounter begins, so that it loses no more time to weapon changes than the table does.
    """

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._gun: Gun | None = None
        self._guns: tuple[Gun, ...] = ()
        self._used = False

    def select(self, tick: Tick) -> Selection:
        """Return the gun that was drawn for this encounter."""
        between_encounters = tick.unseen_for > _ENCOUNTER_GAP
        stale = between_encounters and (self._used or tick.guns != self._guns)
        if stale or self._gun not in tick.guns:
            self._gun, self._guns, self._used = self._rng.choice(tick.guns), tick.guns, False
        self._used |= tick.enemy is not None
        assert self._gun is not None
        return Selection(self._gun, (), "chance")
