"""Marksman's choice of gun and aim, from its measured table."""

import math
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache

from bot.body.gun_choice import Selection, select_best
from bot.builtin.marksman_table import BANDS, DAMAGE_PER_SECOND
from bot.decision import AimName
from bot.gun import Gun
from bot.tick import Tick
from gamebots_client import Vec

AIMS: tuple[AimName, ...] = ("lock", "lead")
_BAND_SHARES = (0.05, 0.17, 0.25, 0.25, 0.18, 0.1)  # of the time in fights, at each distance
_UNLISTED = 15.0  # a mod's weapon, or the shield gun: better than nothing, and worse than a good stock one


def damage_per_second(gun: Gun, aim: AimName, distance: float) -> float:
    """Returns the measured net damage a second of a gun with an aim, "lock" or "lead", at a distance."""
    return _measured(gun, aim, bisect(BANDS, distance))


def _measured(gun: Gun, aim: AimName, band: int) -> float:
    row = DAMAGE_PER_SECOND.get((gun.weapon, gun.alt, aim))
    return row[band] if row else _UNLISTED


@lru_cache(maxsize=1024)
def best_aim(gun: Gun, band: int) -> tuple[float, AimName]:
    """Returns a gun's highest damage a second in a band of distance, and the aim that gives it."""
    return max((_measured(gun, aim, band), aim) for aim in AIMS)


def guns_of(weapon: str) -> tuple[Gun, ...]:
    """Returns the fire modes of a weapon that the table lists, or else its first."""
    listed = tuple(Gun(weapon, alt) for alt in (False, True) if (weapon, alt, "lock") in DAMAGE_PER_SECOND)
    return listed or (Gun(weapon),)


@lru_cache(maxsize=1024)
def firepower(guns: tuple[Gun, ...]) -> float:
    """Returns the mean damage a second, over the usual distances, of a bot that uses the best of `guns` at each."""
    return sum(share * max(best_aim(gun, band)[0] for gun in guns) for band, share in enumerate(_BAND_SHARES))


@dataclass(frozen=True)
class GunRule:
    """Chooses the gun and aim with the most damage a second at the distance at which the enemy is, or will appear."""

    usual_distance: float = 900.0  # at which an enemy appears
    farthest_sight: float = 1200.0  # a hidden enemy that is farther will have come this near when it appears

    def __call__(self, tick: Tick, enemy: Vec | None) -> tuple[Selection, AimName]:
        """Returns the choice. `enemy` is where a hidden enemy may be."""
        if tick.distance is not None:
            distance = tick.distance
        else:
            distance = min(math.dist(enemy, tick.location), self.farthest_sight) if enemy else self.usual_distance
        band = bisect(BANDS, distance)
        selection = select_best({gun: best_aim(gun, band)[0] for gun in tick.guns}, tick, "table")
        return selection, best_aim(selection.gun, band)[1]
