"""What the bot carries. The server has no query for it, so it is pieced together from events."""

from functools import lru_cache

from bot.gun import Gun
from bot.senses.arsenal import Arsenal
from gamebots_client import messages as m
from mapdata.catalogue import STARTING_WEAPONS, Pickup, PickupKind, Trigger, Weapon


class Inventory:
    """One life's weapons and ammunition, all by weapon key."""

    def __init__(self, arsenal: Arsenal) -> None:
        self.weapons: dict[str, Weapon] = {}
        self.ids: dict[str, str] = {}  # the only form that CHANGEWEAPON takes
        self.ammo: dict[str, int] = {}  # kept for weapons not yet found, too
        self.second_ammo: dict[str, int] = {}
        self.held: str | None = None
        self._arsenal = arsenal
        self._keys: dict[str, str] = {}
        self._guns: tuple[Gun, ...] | None = None
        self._snapshot: Inventory | None = None

    def snapshot(self) -> "Inventory":
        """A copy that later events leave alone. It is made anew only after a change."""
        copy = self._snapshot
        if copy is None or copy.held != self.held:
            copy = self._snapshot = Inventory(self._arsenal)
            copy.weapons, copy.ids, copy.held = self.weapons.copy(), self.ids.copy(), self.held
            copy.ammo, copy.second_ammo, copy._guns = self.ammo.copy(), self.second_ammo.copy(), self.guns
        return copy

    def add(self, added: m.InventoryAdded) -> None:
        if weapon := self._arsenal.weapon(added.type):
            self.weapons[weapon.key] = weapon
            self.ids[weapon.key] = added.id
            self._keys[added.id] = weapon.key
            self._guns = self._snapshot = None

    def pick_up(self, picked: m.PickedUp, pickup: Pickup | None) -> None:
        key = pickup.weapon if pickup else self._keys.get(picked.inventory_id)
        if key is None:
            return
        weapon, amount = self.weapons.get(key), picked.amount
        if weapon and (pool := weapon.secondary_ammo):
            second = picked.amount_sec or 0
            if pickup and pickup.kind is PickupKind.AMMO:  # it reports the grenades, and adds the bullets silently
                amount, second = pickup.amount, picked.amount
            self.second_ammo[key] = min(self.second_ammo.get(key, 0) + second, pool.max)
        total = self.ammo.get(key, 0) + amount
        self.ammo[key] = min(total, pickup.cap) if pickup else total
        self._guns = self._snapshot = None

    def count(self, weapon_id: str, primary: int, secondary: int | None) -> None:
        """Takes exact figures from SLF, CWP or WUP."""
        key = self._keys.get(weapon_id)
        if key is None:
            return
        weapon = self.weapons[key]
        if self.ammo.get(key) != primary:
            self._set_rounds(self.ammo, weapon, primary)
        if secondary is not None and weapon.secondary_ammo and self.second_ammo.get(key) != secondary:
            self._set_rounds(self.second_ammo, weapon, secondary)

    def _set_rounds(self, pool: dict[str, int], weapon: Weapon, rounds: int) -> None:
        fewest, pool[weapon.key], self._snapshot = min(pool.get(weapon.key, 0), rounds), rounds, None
        if fewest < weapon.modes[0].ammo_per_shot or fewest < weapon.modes[1].ammo_per_shot:
            self._guns = None

    def hold(self, weapon_id: str) -> None:
        self.held = self._keys.get(weapon_id)

    @property
    def guns(self) -> tuple[Gun, ...]:
        """Every weapon and fire mode that has a shot left, melee weapons apart."""
        if self._guns is None:
            self._guns = tuple(
                Gun(key, alt)
                for key, weapon in self.weapons.items()
                if not weapon.melee
                for alt in (False, True)
                if weapon.modes[alt].trigger is not Trigger.NONE
                and self._rounds(weapon, alt) >= weapon.modes[alt].ammo_per_shot
            )
        return self._guns

    @property
    def armed(self) -> bool:
        return _has_picked_up(self.guns)

    def _rounds(self, weapon: Weapon, alt: bool) -> int:
        return (self.second_ammo if alt and weapon.secondary_ammo else self.ammo).get(weapon.key, 0)

    def short_of(self, key: str) -> bool:
        """Whether a carried weapon is down to less than half of what it comes with."""
        return key in self.weapons and 2 * self.ammo.get(key, 0) < self.weapons[key].ammo.initial


@lru_cache(maxsize=256)
def _has_picked_up(guns: tuple[Gun, ...]) -> bool:
    return any(gun.weapon not in STARTING_WEAPONS for gun in guns)
