"""This module models the weapons that a body carries, and the timing of firing and changing them."""

from math import inf
from random import Random

from msgspec import Struct

from arena.equipment.weapons import WEAPONS, Delivery, Weapon
from arena.rules import INSTANT
from gamebots_client import encode
from gamebots_client import messages as m
from mapdata.catalogue import STARTING_WEAPONS, Trigger

_DUAL_INTERVAL_FACTOR = 0.55
_SHIELD_CHARGE = "shield_gun"
# The shield's charge drains at this rate while raised, and recovers at it while lowered.
_SHIELD_SECONDS_PER_POINT = 0.2


class Shot(Struct, gc=False):
    """A `Shot` is one firing of a weapon.

    Attributes:
        alt: Whether it is the alternate fire mode.
        rounds: How many rounds were loaded and leave together.
        held: The game seconds for which it was charged.
    """

    alt: bool
    rounds: int = 1
    held: float = 0.0


class Loadout:
    """A `Loadout` holds a body's weapons and ammunition, and the state of its trigger.

    Call `update` once a step while `busy` is true. Every `now` is the game's clock, in game seconds.

    Attributes:
        carried: The keys of the weapons that are carried, in the order in which they were found.
        ammo: The rounds by weapon key, including those for weapons that have not been found yet.
        weapon: The weapon in hand.
        dual: Whether two assault rifles are carried, which fire faster than one.
        trigger: None while no trigger is held, False for the primary fire mode, and True for the alternate one.
        engaged: Whether the held mode has begun to fire, charge or shield.
        busy: Whether `update` has anything to do.
        interval_factor: The factor on the time between shots, which a combo lowers.
    """

    def __init__(self, map_name: str, out: list[str]) -> None:
        self._map_name = map_name
        self._out = out
        self.carried: list[str] = []
        self.ammo: dict[str, int] = {}
        self.weapon = WEAPONS[STARTING_WEAPONS[0]]
        self.dual = False
        self.trigger: bool | None = None
        self.engaged = False
        self.busy = False
        self.interval_factor = 1.0
        self._ready_at = [0.0, 0.0]  # when each mode can next fire or, while it charges, when the charge began
        self._ready_at_of = {self.weapon.facts.key: self._ready_at}  # a weapon that is put away keeps its wait
        self._pulled_at = self._wound_down_at = 0.0
        self._released: Shot | None = None
        self._next_weapon: Weapon | None = None
        self._lowered_at = 0.0
        self._shield_changes_at = inf

    def id_of(self, weapon: Weapon) -> str:
        """Return the id by which the protocol names a carried weapon."""
        return self._map_name + weapon.id_suffix

    @property
    def next_weapon(self) -> Weapon:
        """This is the weapon that will be in hand once any change of weapon is over."""
        return self._next_weapon or self.weapon

    @property
    def loading(self) -> bool:
        """This is true while a fire mode is held that fires when its trigger is released."""
        return self.trigger is not None and self.weapon.facts.modes[self.trigger].trigger is Trigger.RELEASE

    @property
    def shielding(self) -> bool:
        """This is true while the shield gun's shield is raised."""
        return self.engaged and self.trigger is True and self.weapon.modes[1].delivery is Delivery.SHIELD

    def rounds(self) -> tuple[int, int]:
        """Return the rounds for the primary and the alternate mode of the weapon in hand."""
        return self.rounds_of(self.weapon)

    def rounds_of(self, weapon: Weapon) -> tuple[int, int]:
        """Return the rounds for the primary and the alternate mode of a carried weapon."""
        first, second = weapon.pools
        return self.ammo[first], 0 if weapon.modes[1].delivery is Delivery.ZOOM else self.ammo[second]

    def announce(self) -> None:
        """Tell the player, with CWP, which weapon is in hand."""
        self._out.append(
            encode(m.WeaponChanged(self.id_of(self.weapon), *self.rounds(), self.weapon.facts.weapon_class))
        )

    def pull(self, alt: bool, now: float) -> None:
        """Pull a trigger, as SHOOT does.

        The pull is lost between two shots and while a minigun winds down, but works during a change of weapon.
        """
        if self.trigger is alt:
            return
        self.release(now)
        if not self._loaded(alt) or max(self._ready_at[alt], self._wound_down_at) > now + INSTANT:
            return
        self.trigger, self.busy, self._pulled_at = alt, True, now
        self._ready_at[alt] = max(now + self.weapon.modes[alt].wind_up, self._ready_at[not alt])

    def release(self, now: float) -> None:
        """Release the trigger. A mode that was charging fires at the next `update`."""
        alt = self.trigger
        if alt is None:
            return
        if not self.engaged:
            self._ready_at[alt] = min(self._ready_at[alt], now)
        elif self.weapon.facts.modes[alt].trigger is Trigger.RELEASE:
            self._released = self._discharge(alt, now)
        self._wound_down_at = now + min(self.weapon.modes[alt].wind_up, now - self._pulled_at)
        self.trigger, self.engaged = None, False

    def change(self, weapon_id: str, now: float) -> None:
        """Begin to change to the carried weapon with this id, as CHANGEWEAPON does. An unknown id is ignored."""
        for key in self.carried:
            if self.id_of(WEAPONS[key]) == weapon_id:
                self.release(now)
                if WEAPONS[key] is not self.weapon:
                    primary, secondary = self.rounds()
                    away = m.WeaponPutAway(self.id_of(self.weapon), primary, self.weapon.facts.weapon_class, secondary)
                    self._out.append(encode(away))
                self._switch(WEAPONS[key], now)

    def change_to_best(self, rng: Random, now: float) -> None:
        """Begin to change to the weapon that the game's own AI would choose when it has no enemy."""
        self.release(now)
        self._switch(self._best(rng), now)

    def can_throw(self, now: float) -> bool:
        """Return whether the weapon in hand can be thrown: it is idle, has ammunition and is not the shield gun."""
        ready = max(self._ready_at) <= now + INSTANT
        return ready and any(self.rounds()) and not (self.loading or self._released or self.weapon.facts.melee)

    def throw(self, rng: Random, now: float) -> None:
        """Give up the weapon in hand with its ammunition, and draw the best of the rest at once."""
        self.release(now)
        self.carried.remove(self.weapon.facts.key)
        self.dual &= self.weapon.facts.secondary_ammo is None
        for pool in set(self.weapon.pools):
            del self.ammo[pool]
        self._draw(self._best(rng), now)

    def last_shot(self, now: float) -> Shot | None:
        """Return the shot that was being loaded or charged, if any. It goes off as its holder dies."""
        self.release(now)
        return self._released

    def absorb(self, damage: int, most: int) -> int:
        """Let the raised shield take its part of a hit, and return the rest."""
        stopped = min(damage, most, 2 * self.ammo[_SHIELD_CHARGE])
        self.ammo[_SHIELD_CHARGE] -= stopped // 2
        return damage - stopped

    def update(self, now: float) -> Shot | None:
        """Advance the weapon to the time `now`, and return the shot that it fires, if any."""
        due = now + INSTANT
        if self._shield_changes_at <= due:
            self._work_shield(now)
        if shot := self._released:
            self._released = None
            return shot
        if self._next_weapon and self._lowered_at <= due:
            self._draw(self._next_weapon, now)
        elif self.trigger is None:
            self.busy = self._next_weapon is not None or self._shield_changes_at < inf
        elif self._ready_at[self.trigger] <= due:
            return self._work_trigger(self.trigger, now)
        return None

    def _work_trigger(self, alt: bool, now: float) -> Shot | None:
        facts, mode = self.weapon.facts.modes[alt], self.weapon.modes[alt]
        was_engaged, self.engaged = self.engaged, True
        if facts.trigger is Trigger.HOLD:
            self.ammo[self.weapon.pools[alt]] -= facts.ammo_per_shot
            dual = self.dual and self.weapon.facts.key == "assault_rifle"
            interval = mode.interval * self.interval_factor * (_DUAL_INTERVAL_FACTOR if dual else 1.0)
            # Counted from when it was due, so that steps do not slow the fire.
            self._ready_at[alt] = max(self._ready_at[alt] + interval, now)
            if not self._loaded(alt):
                self.release(now)
            return Shot(alt)
        if mode.load and mode.load.fires_itself_after < inf:
            held = now - self._ready_at[alt] + INSTANT
            wanted = min(mode.load.most, 1 + int(held / mode.load.seconds_each))
            if held >= mode.load.fires_itself_after or wanted > self.ammo[self.weapon.pools[alt]]:
                shot, self.engaged = self._discharge(alt, now), False
                self.trigger = alt if self._loaded(alt) else None
                return shot
        elif mode.delivery is Delivery.SHIELD and not was_engaged:
            self.ammo[_SHIELD_CHARGE] -= facts.ammo_per_shot
            self._ready_at[alt] += mode.interval
            self._shield_changes_at = now + _SHIELD_SECONDS_PER_POINT
        return None

    def _discharge(self, alt: bool, now: float) -> Shot:
        mode, pool = self.weapon.modes[alt], self.weapon.pools[alt]
        held = now - self._ready_at[alt] + INSTANT
        rounds = min(mode.load.most, self.ammo[pool], 1 + int(held / mode.load.seconds_each)) if mode.load else 1
        self.ammo[pool] -= rounds * self.weapon.facts.modes[alt].ammo_per_shot
        self._ready_at[alt] = now + mode.interval * self.interval_factor
        return Shot(alt, rounds, held)

    def _work_shield(self, now: float) -> None:
        charge = self.ammo[_SHIELD_CHARGE] + (-1 if self.shielding else 1)
        self.ammo[_SHIELD_CHARGE] = max(charge, 0)
        full = charge >= WEAPONS[_SHIELD_CHARGE].facts.ammo.max
        self._shield_changes_at = inf if full else self._shield_changes_at + _SHIELD_SECONDS_PER_POINT
        if charge <= 0:
            self.release(now)

    def _best(self, rng: Random) -> Weapon:
        def rating(weapon: Weapon) -> float:
            in_hand = 0.1 + 0.1 * weapon.min_reload_share if weapon is self.weapon else 0.0
            return weapon.ai_rating + in_hand + 0.05 * rng.random()

        return max((WEAPONS[key] for key in self.carried if self.ammo[key] or WEAPONS[key].facts.melee), key=rating)

    def _draw(self, weapon: Weapon, now: float) -> None:
        """Put a weapon in hand. Whatever the last one was firing or loading is lost."""
        self.release(now)
        self.weapon, self._next_weapon, self._released = weapon, None, None
        self._ready_at = self._ready_at_of.setdefault(weapon.facts.key, [0.0, 0.0])
        self._wound_down_at = 0.0
        self.announce()

    def _switch(self, weapon: Weapon, now: float) -> None:
        if weapon is self.weapon:
            self._next_weapon = None
            return
        if self._next_weapon is None:
            unfinished = 1 - self.weapon.min_reload_share
            waits = [
                at - mode.interval * unfinished for at, mode in zip(self._ready_at, self.weapon.modes, strict=True)
            ]
            self._lowered_at = max(now, *waits) + self.weapon.put_down
        self._next_weapon, self.busy = weapon, True

    def _loaded(self, alt: bool) -> bool:
        return self.ammo[self.weapon.pools[alt]] >= self.weapon.facts.modes[alt].ammo_per_shot
