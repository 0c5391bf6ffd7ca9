"""This module chooses marksman's gun and aim from its table of measured damage."""

import math
from bisect import bisect
from functools import lru_cache

from bot.body.gun_choice import Selection, select_best
from bot.builtin.marksman_table import BANDS, DAMAGE_PER_SECOND
from bot.decision import AimName
from bot.gun import Gun
from bot.tick import Tick
from gamebots_client import Vec

AIMS: tuple[AimName, ...] = ("lock", "lead")
_BAND_SHARES = (0.05, 0.17, 0.25, 0.25, 0.18, 0.1)  # the share of fighting time that is spent in each band of distance
_UNLISTED = 15.0  # the damage per second assumed for a mod's weapon or the shield gun
_USUAL_DISTANCE = 900.0  # the usual distance at which an enemy appears
_FARTHEST_SIGHT = 1190.0  # a hidden enemy that is farther will have come this near when it appears
_LIGHTNING = Gun("lightning_gun")
_RELOAD_SECONDS = 1.25  # the lightning gun's reloading time, from the tick that shows its shot
_WORTH_CHANGING_TO = 0.8  # another gun must reach this share of the lightning gun's damage per second
_TIME_TO_CHANGE = 0.6  # the bot changes to the lightning gun after this many seconds without an enemy in sight
_TOO_NEAR = 500.0  # it does not change to the lightning gun for an enemy within this distance


def damage_per_second(gun: Gun, aim: AimName, distance: float) -> float:
    """Return the measured net damage per second of a gun with an aim, "lock" or "lead", at a distance."""
    return _measured(gun, aim, bisect(BANDS, distance))


def _measured(gun: Gun, aim: AimName, band: int) -> float:
    row = DAMAGE_PER_SECOND.get((gun.weapon, gun.alt, aim))
    return row[band] if row else _UNLISTED


@lru_cache(maxsize=1024)
def best_aim(gun: Gun, band: int) -> tuple[float, AimName]:
    """Return a gun's highest damage per second in a band of distance, and the aim that gives it."""
    return max((_measured(gun, aim, band), aim) for aim in AIMS)


def guns_of(weapon: str) -> tuple[Gun, ...]:
    """Return the fire modes of a weapon that the table lists, or its primary mode if it lists none."""
    listed = tuple(Gun(weapon, alt) for alt in (False, True) if (weapon, alt, "lock") in DAMAGE_PER_SECOND)
    return listed or (Gun(weapon),)


@lru_cache(maxsize=1024)
def firepower(guns: tuple[Gun, ...]) -> float:
    """Return the mean damage per second, over the usual distances, of a bot that uses the best of `guns` at each."""
    return sum(share * max(best_aim(gun, band)[0] for gun in guns) for band, share in enumerate(_BAND_SHARES))


class GunRule:
    """A `GunRule` chooses the gun and aim with the most damage per second at the enemy's present or expected distance.

    The lightning gun is the exception. It hits hardest and reloads slowest, and a change of weapon cuts the reloading
    short. So the bot opens a fight with it, and changes to its next best gun after the shot. Call the rule on every
    tick.
    """

    def __init__(self) -> None:
        self._bolts = 0  # the lightning gun's ammunition at the last tick
        self._fired_at = -math.inf

    def __call__(self, tick: Tick, enemy: Vec | None) -> tuple[Selection, AimName]:
        """Return the gun and the aim for this tick. `enemy` is where a hidden enemy may be, if that is known."""
        if tick.distance is not None:
            distance = tick.distance
        else:
            distance = min(math.dist(enemy, tick.location), _FARTHEST_SIGHT) if enemy else _USUAL_DISTANCE
        band = bisect(BANDS, distance)
        selection = self._select(tick, {gun: best_aim(gun, band)[0] for gun in tick.guns}, distance)
        return selection, best_aim(selection.gun, band)[1]

    def _select(self, tick: Tick, values: dict[Gun, float], distance: float) -> Selection:
        bolts = tick.inventory.ammo.get(_LIGHTNING.weapon, 0)
        if bolts < self._bolts and _LIGHTNING in values:
            self._fired_at = tick.time
        self._bolts = bolts
        others = {gun: value for gun, value in values.items() if gun != _LIGHTNING}
        if _LIGHTNING in values and max(others.values(), default=0) > _WORTH_CHANGING_TO * values[_LIGHTNING]:
            if 0 <= tick.time - self._fired_at < _RELOAD_SECONDS:
                return select_best(others, tick, "table")
            if tick.weapon == _LIGHTNING.weapon or (tick.unseen_for > _TIME_TO_CHANGE and distance > _TOO_NEAR):
                return select_best(values, tick, "table")._replace(gun=_LIGHTNING, reason="for the first shot")
        return select_best(values, tick, "table")
