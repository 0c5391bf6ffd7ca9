"""This module works out which gun the enemy is using and what it does, by the same measure as the bot's own fire."""

import math
from typing import NamedTuple

from bot.gun import Gun
from bot.tick import Event
from mapdata.catalogue import WEAPONS, Trigger

_BETWEEN_SHOTS = 1.0  # a released weapon does not show as firing while it reloads, but it is still in use
_LONGEST_FLIGHT = 4.0  # the seconds from a release to its damage; a grenade has a fuse


class EnemyUse(NamedTuple):
    """An `EnemyUse` is what the enemy's gun did during one event.

    Attributes:
        gun: The gun that was in use or whose shot has landed, or None.
        in_use: Whether it was in use, so that the event's seconds count as its seconds.
        distance: The distance at which it was last in use.
        damage: The health and armour that it took from the bot.
    """

    gun: Gun | None = None
    in_use: bool = False
    distance: float = 0.0
    damage: int = 0


_NOTHING = EnemyUse()


class EnemyFire:
    """An `EnemyFire` follows the enemy's fire from one event to the next.

    A tick shows the enemy as firing only after its first shot has left, so the event that ends at that tick counts
    too. Leaving it out would lose most of a slow gun's damage. A mode that fires on release shows as firing only
    while it loads, so all its damage comes after that.
    """

    def __init__(self) -> None:
        self._shooter: tuple[str, Gun] | None = None
        self._fired_at = -math.inf
        self._distance = 0.0

    def follow(self, event: Event) -> EnemyUse:
        """Return what the enemy's gun did during an event. It must be given each event in turn."""
        after = event.after
        tick = after if after and after.enemy and after.enemy.firing else event.before
        enemy, use = tick.last_enemy, _NOTHING
        if enemy and (gun := enemy.gun):
            if tick.enemy and enemy.firing:
                self._shooter, self._fired_at = (enemy.id, gun), tick.time
            if self._shooter == (enemy.id, gun):
                since = event.before.time - self._fired_at
                if tick.distance is not None and since < _BETWEEN_SHOTS:
                    self._distance = tick.distance
                    use = EnemyUse(gun, True, self._distance, _damage_by(gun, event))
                elif since < _LONGEST_FLIGHT and _fires_on_release(gun) and (damage := _damage_by(gun, event)):
                    use = EnemyUse(gun, False, self._distance, damage)
        if after is None:
            self._shooter = None
        return use


def _damage_by(gun: Gun, event: Event) -> int:
    """Return the health and armour that a gun took in an event. Armour is shared out as the health was.

    An event tells apart only the damage of the weapon that the enemy held as it began. Any other is given all of it.
    """
    if not event.taken:
        return event.absorbed
    held = event.before.last_enemy and event.before.last_enemy.gun
    health = event.enemy_gun_damage if held and held.weapon == gun.weapon else event.taken
    return round(health * (1 + event.absorbed / event.taken))


def _fires_on_release(gun: Gun) -> bool:
    return gun.weapon in WEAPONS and WEAPONS[gun.weapon].modes[gun.alt].trigger is Trigger.RELEASE
