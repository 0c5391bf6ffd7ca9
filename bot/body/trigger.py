"""This module works the weapon: it changes it, aims it, and pulls and releases its trigger."""

import math

from bot.body.ballistics import BALLISTICS
from bot.body.leading import Leader
from bot.body.teamwork import mate_in_the_way
from bot.body.timing import SERVER_STEP
from bot.decision import Aim
from bot.gun import Gun
from bot.senses.inventory import Inventory
from bot.tick import Tick
from gamebots_client import Command, Vec, commands
from gamebots_client import messages as m
from mapdata.angles import angles, turn
from mapdata.catalogue import Trigger

_CHANGE_TIMEOUT = 1.5  # every CHANGEWEAPON stops the fire, so one is repeated only when it has surely been lost
# A weapon that fires on release is loaded for this long. The shield gun fires by itself.
_LOAD_SECONDS = {"bio_rifle": 0.7, "rocket_launcher": 1.9, "shield_gun": math.inf}
_SLOW_INTERVAL = 0.5  # a gun with more seconds between shots does better to wait for a fresh sighting
# This is the angle from the facing within which a shot can leave, plus one server step of turning. It is in Unreal
# rotation units, of which a full turn has 65,536.
_WIDEST_SHOT = 8192 + 60_000 * SERVER_STEP


class TriggerControl:
    """A `TriggerControl` works the weapon for one connection."""

    def __init__(self) -> None:
        self.following: Gun | None = None  # the gun whose aim `follow` renews between batches
        self._leader: Leader | None = None  # it is made at the first led shot, so that other bots send no PING
        self._asked_for = ""
        self._asked_at = -math.inf
        self._pulled = False
        self._loading_since = math.inf

    def work(self, tick: Tick, gun: Gun, inventory: Inventory, aim: Aim = "lock") -> list[Command]:
        """Return the commands that fire `gun`. Send them after the tick's MOVE, which would undo their aim."""
        if self._leader is None:
            if aim != "lead":
                return self._work(tick, gun, inventory, aim)
            self._leader = Leader()
        ping = self._leader.observe(tick, followed=self.following is not None)
        self.following = None
        return self._work(tick, gun, inventory, aim) + ping

    def follow(self, update: m.Update) -> list[Command]:
        """Return the command that keeps a held trigger on its moving enemy. Call it for each UPD while `following`."""
        if self._leader and self.following and (location := self._leader.follow(update)):
            return [commands.Shoot(location=location, alt=self.following.alt or None)]
        return []

    def _work(self, tick: Tick, gun: Gun, inventory: Inventory, aim: Aim) -> list[Command]:
        shooting = tick.batch.me is not None and tick.batch.me.shooting
        weapon_id = inventory.ids.get(gun.weapon)
        if weapon_id and gun.weapon != inventory.held:
            return self._change(weapon_id, tick.time)
        self._asked_for = ""
        self._loading_since = min(self._loading_since, tick.time) if shooting and self._pulled else math.inf
        enemy = tick.enemy
        if aim == "lead" and enemy and self._leader and gun in BALLISTICS:
            return self._lead(tick, gun, self._leader, shooting)
        if isinstance(aim, tuple):
            return self._fire(tick, gun, commands.Shoot(None, aim, gun.alt or None), aim, shooting)
        if aim == "hold" or enemy is None:
            return self._release(shooting)
        return self._fire(
            tick, gun, commands.Shoot(enemy.id, enemy.location, gun.alt or None), enemy.location, shooting
        )

    def _change(self, weapon_id: str, now: float) -> list[Command]:
        if weapon_id == self._asked_for and now < self._asked_at + _CHANGE_TIMEOUT:
            return []
        self._asked_for, self._asked_at, self._pulled = weapon_id, now, False
        return [commands.ChangeWeapon(weapon_id)]

    def _lead(self, tick: Tick, gun: Gun, leader: Leader, shooting: bool) -> list[Command]:
        assert tick.enemy
        ballistics, loads = BALLISTICS[gun], _fires_on_release(gun, tick.inventory)
        held = not loads and ballistics.interval <= _SLOW_INTERVAL
        target, location, rays = leader.aim(tick, tick.enemy, ballistics, held)
        if not (held or loads or _faces(tick, location)):
            return self._release(shooting) + rays
        shoot = commands.Shoot(None, location, gun.alt or None)
        orders = self._fire(tick, gun, shoot, target, shooting)
        if orders == [shoot]:
            if held:
                self.following = gun
            elif not loads:
                # The server ignores a SHOOT between shots. So releasing and pulling the trigger on each tick makes the
                # gun fire only just after a fresh sighting.
                orders.insert(0, commands.StopShoot())
        elif loads and orders:  # a loaded shot goes off where it was last aimed
            orders.insert(0, shoot)
        return orders + rays

    def _fire(self, tick: Tick, gun: Gun, shoot: commands.Shoot, target: Vec, shooting: bool) -> list[Command]:
        blocked = tick.team and mate_in_the_way(tick, tick.team, target)
        if blocked and self._pulled and _fires_on_release(gun, tick.inventory):
            return []
        if blocked or self._loaded(gun, tick.inventory, tick.time):
            return self._release(shooting)
        self._pulled = True
        return [shoot]  # it is sent on every tick, because the server ignores it between shots

    def _release(self, shooting: bool) -> list[Command]:
        release, self._pulled, self._loading_since = self._pulled or shooting, False, math.inf
        return [commands.StopShoot()] if release else []

    def _loaded(self, gun: Gun, inventory: Inventory, now: float) -> bool:
        return _fires_on_release(gun, inventory) and now - self._loading_since >= _LOAD_SECONDS.get(gun.weapon, 0.0)


def _faces(tick: Tick, location: Vec) -> bool:
    """Return whether a shot that is ordered now can leave in the direction of `location`."""
    (x, y, _), me = tick.location, tick.batch.me
    yaw = angles((location[0] - x, location[1] - y, 0.0))[1]
    return me is None or abs(turn(me.rotation[1], yaw)) <= _WIDEST_SHOT


def _fires_on_release(gun: Gun, inventory: Inventory) -> bool:
    weapon = inventory.weapons.get(gun.weapon)
    return weapon is not None and weapon.modes[gun.alt].trigger is Trigger.RELEASE
