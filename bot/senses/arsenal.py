"""This module identifies a server's weapons and pickups: the stock ones, and a mod's as the export describes them."""

from collections.abc import Sequence

from gamebots_client.messages import ItemClass
from mapdata import catalogue
from mapdata.catalogue import Ammo, FireMode, Pickup, PickupKind, Trigger, Weapon

_NOT_GUNS = {
    *("xweapons.translauncher", "xweapons.balllauncher", "xweapons.painter", "xweapons.redeemer"),
    *("onslaughtfull.onspainter", "onslaught.onsavril"),  # an air strike, and a weapon against vehicles
}
_USUAL_MAX_AMMO = 100


class Arsenal:
    """An `Arsenal` looks up weapons and pickups by their class names.

    It takes no damage figures from the export, because a learner must find out for itself which weapons are good.
    """

    def __init__(self, item_classes: Sequence[ItemClass] = ()) -> None:
        self._classes = {item.inventory_type.lower(): item for item in item_classes if item.inventory_type}
        self._by_pickup = {item.pickup_type.lower(): item for item in item_classes if item.pickup_type}

    def weapon(self, weapon_class: str) -> Weapon | None:
        """Return the weapon of this class, or None if it is ammunition, or useless or suicidal to fire."""
        if stock := catalogue.weapon_by_class(weapon_class):
            return stock
        key = weapon_class.lower()
        item = self._classes.get(key, ItemClass())
        is_weapon = item.item_category == "Weapon" if item.item_category else "ammo" not in key
        if not key or key in _NOT_GUNS or not is_weapon:
            return None
        most = item.pri_max_amount or _USUAL_MAX_AMMO
        ammo = Ammo(item.pri_ammo_type or "", item.pri_initial_amount or most // 2, most, 0)
        primary = FireMode(Trigger.RELEASE if item.pri_fire_on_release else Trigger.HOLD, item.pri_damage_type)
        return Weapon(key, weapon_class, weapon_class, item.pickup_type, None, ammo, (primary, FireMode(Trigger.NONE)))

    def pickup(self, pickup_class: str) -> Pickup | None:
        """Return the pickup of this class, or None if it has no known use."""
        if stock := catalogue.pickup_by_class(pickup_class):
            return stock
        key = pickup_class.lower()
        item = self._by_pickup.get(key, ItemClass())
        if item.item_category == "Health":
            return Pickup(key, pickup_class, PickupKind.HEALTH, item.amount or 0, 199 if item.super_heal else 100)
        if item.item_category == "Weapon" and (weapon := self.weapon(item.inventory_type)):
            return Pickup(key, pickup_class, PickupKind.WEAPON, weapon.ammo.initial, weapon.ammo.max, weapon.key)
        for owner in self._classes.values() if item.item_category == "Ammo" else ():
            if owner.pri_ammo_type == item.inventory_type and (weapon := self.weapon(owner.inventory_type)):
                return Pickup(key, pickup_class, PickupKind.AMMO, item.amount or 0, weapon.ammo.max, weapon.key)
        return None
