"""This module tracks what the bot carries. The server has no query for it, so it is worked out from messages."""

from collections.abc import Sequence

from msgspec import Struct

from bot.gun import Gun, gun_of
from bot.senses.arsenal import Arsenal
from gamebots_client import messages as m
from mapdata.catalogue import STARTING_WEAPONS, Pickup, PickupKind, Trigger, Weapon


class Inventory(Struct, frozen=True, gc=False):
    """An `Inventory` holds the bot's weapons and ammunition at one tick. Its dictionaries are indexed by weapon key.

    Attributes:
        weapons: The description of each weapon that the bot carries.
        ids: The server's id for each carried weapon, which is the only name that CHANGEWEAPON accepts.
        ammo: The rounds of ammunition for each weapon, including weapons that the bot has not found yet.
        second_ammo: The rounds for an alternate fire mode with ammunition of its own, such as the assault rifle's
            grenades.
        held: The key of the weapon in hand, or None if it is not known.
        guns: Every weapon and fire mode that has enough ammunition for a shot, apart from melee weapons.
        armed: Whether one of `guns` was picked up, as opposed to being a starting weapon.
    """

    weapons: dict[str, Weapon]
    ids: dict[str, str]
    ammo: dict[str, int]
    second_ammo: dict[str, int]
    held: str | None
    guns: tuple[Gun, ...]
    armed: bool

    def short_of(self, key: str) -> bool:
        """Return whether the bot carries the weapon `key` with under half of the ammunition that it comes with."""
        return key in self.weapons and 2 * self.ammo.get(key, 0) < self.weapons[key].ammo.initial


class InventoryTracker:
    """An `InventoryTracker` follows the inventory through one life."""

    def __init__(self, arsenal: Arsenal) -> None:
        self.weapons: dict[str, Weapon] = {}
        self.ids: dict[str, str] = {}
        self._ammo: dict[str, int] = {}
        self._second_ammo: dict[str, int] = {}
        self._arsenal = arsenal
        self._keys: dict[str, str] = {}
        # each weapon's guns, with their ammunition table and rounds per shot
        self._modes: dict[str, list[tuple[Gun, dict[str, int], int]]] = {}
        self._guns: tuple[Gun, ...] | None = None  # None after a change that may have loaded or emptied a gun
        self._armed = False
        self._latest: Inventory | None = None  # None after any change

    def observe(self, me: m.Self) -> Inventory:
        """Return the inventory at a batch. It is a snapshot, which later messages do not change."""
        self.count(me.weapon, me.primary_ammo, me.secondary_ammo)
        held = self._keys.get(me.weapon)
        if self._guns is None:
            modes = (mode for modes in self._modes.values() for mode in modes)
            self._guns = tuple([gun for gun, pool, shot in modes if pool.get(gun.weapon, 0) >= shot])
            self._armed = any(gun.weapon not in STARTING_WEAPONS for gun in self._guns)
        if self._latest is None or self._latest.held != held:
            self._latest = Inventory(
                self.weapons.copy(),
                self.ids.copy(),
                self._ammo.copy(),
                self._second_ammo.copy(),
                held,
                self._guns,
                self._armed,
            )
        return self._latest

    def replace_all(self, carried: Sequence[m.Carried]) -> None:
        """Correct the inventory from the observer port's exact list of all that the player carries."""
        listed = {thing.id for thing in carried}
        for key in [key for key, weapon_id in self.ids.items() if weapon_id not in listed]:
            del self.weapons[key], self._modes[key], self._keys[self.ids.pop(key)]
            self._guns = self._latest = None
        for thing in carried:
            if thing.current_ammo is not None:
                if thing.id not in self._keys:
                    self.add(m.InventoryAdded(thing.id, thing.type))
                self.count(thing.id, thing.current_ammo, thing.current_alt_ammo)

    def add(self, added: m.InventoryAdded) -> None:
        """Record a new weapon that an AIN message announces. Other kinds of inventory are ignored."""
        if weapon := self._arsenal.weapon(added.type):
            self.weapons[weapon.key] = weapon
            self.ids[weapon.key] = added.id
            self._keys[added.id] = weapon.key
            self._modes[weapon.key] = [
                (
                    gun_of(weapon.key, alt),
                    self._second_ammo if alt and weapon.secondary_ammo else self._ammo,
                    mode.ammo_per_shot,
                )
                for alt, mode in zip((False, True), weapon.modes, strict=True)
                if not weapon.melee and mode.trigger is not Trigger.NONE
            ]
            self._guns = self._latest = None

    def pick_up(self, picked: m.PickedUp, pickup: Pickup | None) -> None:
        """Add the ammunition that came with a pickup."""
        key = pickup.weapon if pickup else self._keys.get(picked.inventory_id)
        if key is None:
            return
        weapon, amount = self.weapons.get(key), picked.amount
        if weapon and (pool := weapon.secondary_ammo):
            second = picked.amount_sec or 0
            if pickup and pickup.kind is PickupKind.AMMO:  # the message reports the grenades, but not the bullets
                amount, second = pickup.amount, picked.amount
            self._set_rounds(self._second_ammo, key, min(self._second_ammo.get(key, 0) + second, pool.max))
        total = self._ammo.get(key, 0) + amount
        self._set_rounds(self._ammo, key, min(total, pickup.cap) if pickup else total)

    def count(self, weapon_id: str, primary: int, secondary: int | None) -> None:
        """Set a weapon's ammunition to the exact figures that SLF, CWP or WUP gave."""
        key = self._keys.get(weapon_id)
        if key is None:
            return
        if self._ammo.get(key) != primary:
            self._set_rounds(self._ammo, key, primary)
        if secondary is not None and self.weapons[key].secondary_ammo and self._second_ammo.get(key) != secondary:
            self._set_rounds(self._second_ammo, key, secondary)

    def _set_rounds(self, pool: dict[str, int], key: str, rounds: int) -> None:
        before, pool[key], self._latest = pool.get(key, 0), rounds, None
        for _, _, shot in self._modes.get(key, ()):
            if (before < shot) != (rounds < shot):
                self._guns = None
