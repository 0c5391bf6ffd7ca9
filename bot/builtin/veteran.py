"""Veteran is a script that knows the game's figures, leaves the aim to the server, and learns nothing.

Its rules never change, so that results against it stay comparable.
"""

import math
from bisect import bisect
from collections.abc import Callable
from statistics import fmean

from bot.base import Bot
from bot.body.evading import EVADE
from bot.body.gun_choice import Selection, fighting_distance, select_best
from bot.body.item_planner import ItemPlanner, PlannerSettings
from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.builtin.marksman import EnemyRule, fight_rule, role_rule
from bot.builtin.marksman_dodging import DodgeRule
from bot.decision import AnyBehaviour, Decision, Why
from bot.senses.items import KnownItem
from bot.settings import Settings
from bot.tick import Tick
from gamebots_client import Vec
from mapdata.catalogue import Pickup, PickupKind

_EVADE_SECONDS = 1.0  # a projectile that takes longer may miss anyway
_EVADE_MISS = 240.0  # a projectile that will pass farther off is no danger
_CLUE_SECONDS = 3.0  # a clue says where the enemy is for this long
_USUAL_FIRST_SIGHT = 1200.0  # an enemy that is farther will have come this near when it appears
PLANNER = PlannerSettings(
    pickup_seconds=0.6,
    keep=1.4,
    review_seconds=0.0,
    wait=1.0,
    wait_in_sight=0.3,
    enemy_first=0.4,
    candidates=10_000,
    second=0.0,
    nearest_otherwise=False,
)
# An item's worth is the logarithm of the factor by which it raises the bot's strength. Strength is damage per second
# times the sum of health and armour.
_AMPLIFIER_WORTH = 0.6
_AMMUNITION_WORTH = 0.15  # ammunition for the best weapon is worth this when it runs short
_DENIAL_WORTH = 0.02  # keeping a good weapon from the enemy is worth this
_WEAPON_WEIGHT = 2.0  # a better weapon lasts for the whole life, unlike health
_GOOD_POWER, _MOD_POWER = 35.0, 15.0
_USUAL_BANDS = (1, 2, 3, 4)
_POWER = {
    weapon: fmean(
        max(row[band] for (key, _), row in DAMAGE_PER_SECOND.items() if key == weapon) for band in _USUAL_BANDS
    )
    for weapon, _ in DAMAGE_PER_SECOND
}
"""A weapon's power is its mean damage per second at the usual distances, in the better fire mode at each."""


class Veteran(Bot):
    """This script times items, evades projectiles, and faces where the enemy is likely to be.

    It chooses guns from AdvanceBot's table, leaves the aim to the server, and learns nothing. `Marksman` is the
    stronger script. It takes the same `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self._planner = ItemPlanner(VeteranItems(), PLANNER)
        self._enemy_rule = EnemyRule(_CLUE_SECONDS)
        self._dodge_rule = DodgeRule(_EVADE_SECONDS, _EVADE_MISS)

    def decide(self, tick: Tick) -> Decision:
        enemy, role = self._enemy_rule(tick), role_rule(tick)
        if role:
            self._planner.drop_goal()
        item = None if role else self._planner.choose(tick, enemy).item
        behaviour: AnyBehaviour
        if self._dodge_rule(tick):
            behaviour, rule = EVADE, "a projectile will pass near"
        else:
            behaviour, rule = role or fight_rule(tick, item)
        gun = _choose_gun(tick, enemy)
        return Decision(behaviour, gun.gun, gun.explain(Why(rule)), item=item, face=enemy)


class VeteranItems:
    """`VeteranItems` tells the item planner what items are worth and when they return, by the game's own figures."""

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        """Return a function that gives the worth of each kind of pickup at this tick."""
        power = max(_POWER.get(gun.weapon, _MOD_POWER) for gun in tick.guns)
        return lambda pickup: _worth(pickup, tick, power)

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        """Return the game time from which the item should be there, by the game's own respawn times."""
        return tick.items.expected_return(item)


def _worth(pickup: Pickup, tick: Tick, power: float) -> float:
    """Return the worth of a pickup to a bot whose best loaded weapon has this `power`."""
    life, me = max(tick.health + tick.armour, 1), tick.batch.me
    if pickup.weapon:
        return _weapon_worth(pickup.weapon, pickup.kind is PickupKind.WEAPON, tick, power)
    if pickup.kind is PickupKind.HEALTH:
        return math.log1p(max(min(pickup.amount, pickup.cap - tick.health), 0) / life)
    if pickup.kind is PickupKind.ARMOUR and me:
        unused = pickup.amount - me.small_armor if pickup.key == "shield" else pickup.amount  # it refills its own part
        return math.log1p(max(min(unused, pickup.cap - tick.armour), 0) / life) + 2 * _DENIAL_WORTH
    return _AMPLIFIER_WORTH if pickup.kind is PickupKind.AMPLIFIER else 0.0


def _weapon_worth(weapon: str, whole: bool, tick: Tick, power: float) -> float:
    """Return the worth of the weapon itself if `whole` is true, or else that of its ammunition."""
    if not whole and weapon not in tick.inventory.weapons:
        return 0.0
    its_power = _POWER.get(weapon, _MOD_POWER)
    denial = _DENIAL_WORTH * (its_power / _GOOD_POWER) ** 2
    if all(gun.weapon != weapon for gun in tick.guns):
        return _WEAPON_WEIGHT * max(math.log(its_power / power), 0) + 1.5 * denial
    return whole * denial + _AMMUNITION_WORTH * (its_power >= power and tick.inventory.short_of(weapon))


def _choose_gun(tick: Tick, enemy: Vec | None) -> Selection:
    distance = fighting_distance(tick)
    if enemy and not tick.enemy:
        distance = min(math.dist(enemy, tick.location), _USUAL_FIRST_SIGHT)
    band = bisect(BANDS, distance)
    values = {gun: DAMAGE_PER_SECOND[gun][band] if gun in DAMAGE_PER_SECOND else _MOD_POWER for gun in tick.guns}
    return select_best(values, tick, "table")
