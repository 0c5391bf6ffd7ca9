"""Which gun the enemy is using, by the same measure as the bot's own fire."""

import math

from bot.gun import Gun
from bot.tick import Event
from mapdata.catalogue import WEAPONS, Trigger

_BETWEEN_SHOTS = 1.0  # a released weapon does not show as firing while it reloads; it is still in use
_LONGEST_FLIGHT = 4.0  # from a release to its damage; a grenade has a fuse


class EnemyFire:
    """A mode that fires on release shows as firing only while it loads, so all its damage comes after that."""

    def __init__(self) -> None:
        self._shooter: tuple[str, Gun] | None = None
        self._fired_at = -math.inf
        self._distance = 0.0

    def follow(self, event: Event) -> tuple[Gun | None, bool, float]:
        """Takes each event in turn. Gives the gun that is in use or whose shot has landed, whether it is in use, and
        the distance when it last was."""
        tick, enemy, gun, in_use = event.before, event.before.last_enemy, None, False
        if enemy and enemy.gun:
            if tick.enemy and enemy.firing:
                self._shooter, self._fired_at = (enemy.id, enemy.gun), tick.time
            if self._shooter == (enemy.id, enemy.gun):
                since = tick.time - self._fired_at
                if tick.distance is not None and since < _BETWEEN_SHOTS:
                    gun, in_use, self._distance = enemy.gun, True, tick.distance
                elif event.enemy_gun_damage and since < _LONGEST_FLIGHT and _fires_on_release(enemy.gun):
                    gun = enemy.gun
        if event.after is None:
            self._shooter = None
        return gun, in_use, self._distance


def _fires_on_release(gun: Gun) -> bool:
    return gun.weapon in WEAPONS and WEAPONS[gun.weapon].modes[gun.alt].trigger is Trigger.RELEASE
