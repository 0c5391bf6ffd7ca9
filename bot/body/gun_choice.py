"""Choosing a gun: by a fixed table, or by chance."""

import random
from bisect import bisect
from collections.abc import Mapping

from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.gun import Gun
from bot.tick import Tick

USUAL_DISTANCE = 800.0
_WORTH_A_CHANGE = 1.5  # a change of weapon costs two thirds of a second without fire
_ENCOUNTER_GAP = 3.0
_UNLISTED = 15.0  # a mod's weapon: better than nothing, worse than a good stock one

Choice = tuple[Gun, tuple[tuple[str, float], ...]]
"""The gun, and the ranking behind it."""

Table = Mapping[tuple[str, bool], tuple[float, ...]]


def fighting_distance(tick: Tick) -> float:
    """The distance to the enemy, or the one at which the next is likely to appear."""
    return USUAL_DISTANCE if tick.distance is None else tick.distance


def best_gun(values: Mapping[Gun, float], tick: Tick) -> Choice:
    """The most valuable gun, except that the weapon in hand is kept in a fight unless it is clearly worse."""
    ranking = sorted(values, key=values.__getitem__, reverse=True)
    gun = ranking[0]
    if tick.unseen_for < 1:
        held = next((other for other in ranking if other.weapon == tick.weapon), gun)
        if values[gun] < _WORTH_A_CHANGE * values[held]:
            gun = held
    return gun, tuple((other.label, round(values[other], 1)) for other in ranking)


class TableChoice:
    """Ranks guns by the damage a second that was measured for each distance band."""

    def __init__(self, table: Table = DAMAGE_PER_SECOND) -> None:
        self._table = table
        self._situation: object = None
        self._choice: Choice

    def choose(self, tick: Tick) -> Choice:
        band = bisect(BANDS, fighting_distance(tick))
        situation = band, tick.guns, tick.weapon, tick.unseen_for < 1
        if situation != self._situation:
            values = {gun: self._table[gun][band] if gun in self._table else _UNLISTED for gun in tick.guns}
            self._situation, self._choice = situation, best_gun(values, tick)
        return self._choice


class RandomChoice:
    """Draws a gun for each encounter, ahead of it, so that chance loses no more time to changes than the table."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._gun: Gun | None = None
        self._guns: tuple[Gun, ...] = ()
        self._used = False

    def choose(self, tick: Tick) -> Choice:
        between_encounters = tick.unseen_for > _ENCOUNTER_GAP
        stale = between_encounters and (self._used or tick.guns != self._guns)
        if stale or self._gun not in tick.guns:
            self._gun, self._guns, self._used = self._rng.choice(tick.guns), tick.guns, False
        self._used |= tick.enemy is not None
        assert self._gun is not None
        return self._gun, ()
