"""Working the weapon: changing it, and pulling and releasing its trigger."""

import math

from bot.body.teamwork import mate_in_the_way
from bot.gun import Gun
from bot.senses.inventory import Inventory
from bot.tick import Tick
from gamebots_client import Command, commands
from mapdata.catalogue import Trigger

_CHANGE_TIMEOUT = 1.5  # every CHANGEWEAPON stops the fire, so one is repeated only when it has surely been lost
_LOAD_SECONDS = {"bio_rifle": 0.7, "rocket_launcher": 1.9, "shield_gun": math.inf}  # the last fires by itself


class TriggerControl:
    def __init__(self) -> None:
        self._asked_for = ""
        self._asked_at = -math.inf
        self._pulled = False
        self._loading_since = math.inf

    def work(self, tick: Tick, gun: Gun, inventory: Inventory) -> list[Command]:
        """Fires `gun` at the enemy in sight. These go after the tick's MOVE, which would undo their aim."""
        shooting = tick.batch.me is not None and tick.batch.me.shooting
        weapon_id = inventory.ids.get(gun.weapon)
        if weapon_id and gun.weapon != inventory.held:
            if weapon_id == self._asked_for and tick.time < self._asked_at + _CHANGE_TIMEOUT:
                return []
            self._asked_for, self._asked_at, self._pulled = weapon_id, tick.time, False
            return [commands.ChangeWeapon(weapon_id)]
        self._asked_for = ""
        self._loading_since = min(self._loading_since, tick.time) if shooting and self._pulled else math.inf
        blocked = tick.team and tick.enemy and mate_in_the_way(tick, tick.team, tick.enemy.location)
        if blocked and self._pulled and _fires_on_release(gun, inventory):
            return []
        if tick.enemy is None or blocked or self._loaded(gun, inventory, tick.time):
            release, self._pulled, self._loading_since = self._pulled or shooting, False, math.inf
            return [commands.StopShoot()] if release else []
        self._pulled = True
        # Sent every tick, because it is lost whenever the weapon is between shots.
        return [commands.Shoot(tick.enemy.id, tick.enemy.location, alt=gun.alt or None)]

    def _loaded(self, gun: Gun, inventory: Inventory, now: float) -> bool:
        return _fires_on_release(gun, inventory) and now - self._loading_since >= _LOAD_SECONDS.get(gun.weapon, 0.0)


def _fires_on_release(gun: Gun, inventory: Inventory) -> bool:
    weapon = inventory.weapons.get(gun.weapon)
    return weapon is not None and weapon.modes[gun.alt].trigger is Trigger.RELEASE
