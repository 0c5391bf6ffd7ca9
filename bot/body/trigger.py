"""Working the weapon: changing it, and pulling and releasing its trigger."""

import math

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
        if tick.enemy is None or self._loaded(gun, inventory, tick.time):
            release, self._pulled, self._loading_since = self._pulled or shooting, False, math.inf
            return [commands.StopShoot()] if release else []
        self._pulled = True
        # Sent every tick, because it is lost whenever the weapon is between shots.
        return [commands.Shoot(tick.enemy.id, tick.enemy.location, alt=gun.alt or None)]

    def _loaded(self, gun: Gun, inventory: Inventory, now: float) -> bool:
        weapon = inventory.weapons.get(gun.weapon)
        if weapon is None or weapon.modes[gun.alt].trigger is not Trigger.RELEASE:
            return False
        return now - self._loading_since >= _LOAD_SECONDS.get(gun.weapon, 0.0)
