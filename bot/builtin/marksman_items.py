"""This module says what items are worth to marksman, from its table of guns and the game's stock figures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from bot.body.item_planner import PlannerSettings
from bot.builtin.marksman_guns import firepower, guns_of
from bot.senses.items import KnownItem
from bot.tick import Tick
from mapdata.catalogue import Pickup, PickupKind

PLANNER = PlannerSettings(  # every value is written out, since the defaults are membot++'s and may change
    pickup_seconds=0.5,
    keep=1.25,
    review_seconds=0.45,
    wait=2.0,
    wait_in_sight=0.4,
    enemy_first=0.65,
    candidates=6,
    second=0.85,
    second_alike=0.25,
    second_wait=4.0,
    nearest_otherwise=True,
)
_GOOD_FIREPOWER = 45.0  # damage per second
_NEARLY_THE_BEST = 0.85  # a weapon with this share of the bot's firepower is one that it will use


@dataclass(frozen=True)
class MarksmanItems:
    """`MarksmanItems` tells the item planner what items are worth and when they return.

    An item's worth is the logarithm of the factor by which it raises the bot's strength. Strength is firepower times
    the sum of health and armour.

    Attributes:
        weapon_weight: The factor on the worth of a better weapon, which lasts for the whole life, unlike health.
        amplifier: The worth of the damage amplifier.
        ammunition: The worth of ammunition for a weapon that the bot uses and is short of.
        weapon_denial: The worth of keeping a good weapon from the enemy.
        armour_denial: The worth of keeping armour from the enemy.
    """

    weapon_weight: float = 2.0
    amplifier: float = 1.0
    ammunition: float = 0.1
    weapon_denial: float = 0.05
    armour_denial: float = 0.04

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        """Return a function that gives the worth of each kind of pickup at this tick."""
        return lambda pickup: self._worth(pickup, tick)

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        """Return the game time from which the item should be there, by the game's own respawn times."""
        return tick.items.expected_return(item)

    def _worth(self, pickup: Pickup, tick: Tick) -> float:
        life, me = max(tick.health + tick.armour, 1), tick.batch.me
        if pickup.weapon:
            return self._weapon_worth(pickup.weapon, pickup.kind is PickupKind.WEAPON, tick)
        if pickup.kind is PickupKind.HEALTH:
            return math.log1p(max(min(pickup.amount, pickup.cap - tick.health), 0) / life)
        if pickup.kind is PickupKind.ARMOUR and me:
            # the small shield refills only its own part
            unused = pickup.amount - me.small_armor * (pickup.key == "shield")
            return math.log1p(max(min(unused, pickup.cap - tick.armour), 0) / life) + self.armour_denial
        return self.amplifier if pickup.kind is PickupKind.AMPLIFIER else 0.0

    def _weapon_worth(self, weapon: str, whole: bool, tick: Tick) -> float:
        """Return the worth of the weapon itself if `whole` is true, or else that of its ammunition."""
        if not whole and weapon not in tick.inventory.weapons:
            return 0.0
        ours, its_guns = firepower(tick.guns), guns_of(weapon)
        denial = self.weapon_denial * (firepower(its_guns) / _GOOD_FIREPOWER) ** 2
        if all(gun.weapon != weapon for gun in tick.guns):
            return self.weapon_weight * math.log(firepower(tick.guns + its_guns) / ours) + 1.5 * denial
        in_use = firepower(its_guns) >= _NEARLY_THE_BEST * ours
        return whole * denial + self.ammunition * (in_use and tick.inventory.short_of(weapon))
