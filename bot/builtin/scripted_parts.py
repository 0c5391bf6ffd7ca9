"""The scripted version of each of membot++'s parts, which is marksman's rule. Subclass one to change a little."""

import math
from collections.abc import Callable

from bot.base import Bot
from bot.body.gun_choice import Selection
from bot.body.item_planner import ItemGoal
from bot.builtin.marksman import EnemyRule, fight_rule, role_rule
from bot.builtin.marksman_dodging import DodgeRule
from bot.builtin.marksman_guns import GunRule, firepower
from bot.builtin.marksman_items import MarksmanItems
from bot.decision import AimName, AnyBehaviour, Why
from bot.gun import Gun
from bot.learning.parts import Expectation, Part
from bot.learning.procedural.roles import FIGHT
from bot.senses.items import KnownItem
from bot.tick import Tick
from mapdata.catalogue import Pickup


class ScriptedFighting(Part):
    """Runs for the planner's item even in a fight."""

    def fight(self, tick: Tick, goal: ItemGoal) -> tuple[AnyBehaviour, Why]:
        return fight_rule(tick, goal.item)[0], Why("marksman's rule for a fight")


class ScriptedDodging(Part):
    """Evades each projectile that will pass near, and soon."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = DodgeRule()

    def dodge(self, tick: Tick) -> Why | None:
        return Why("a projectile will pass near") if self._rule(tick) else None


class ScriptedRoles(Part):
    """Arms itself, and then one player in three defends and the rest attack."""

    def role(self, tick: Tick) -> tuple[AnyBehaviour, Why]:
        role, rule = role_rule(tick) or (FIGHT, "")
        return role, Why(rule)


class ScriptedGuns(Part):
    """Takes the gun and the aim from a table that was measured in the stock world."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = GunRule()

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        return self._rule(tick, expected.place if expected else None)

    def firepower(self, guns: tuple[Gun, ...], optimistic: bool) -> float:
        return firepower(guns)


class ScriptedItems(Part):
    """Knows the stock world's amounts, return times and weapons."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = MarksmanItems()

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        return self._rule.worths(tick)

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        return self._rule.back_at(item, tick)

    def describe(self, item: KnownItem, tick: Tick) -> str:
        return ""


class ScriptedEnemy(Part):
    """Expects a hidden enemy where it was last seen or heard."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = EnemyRule()

    def expect(self, tick: Tick) -> Expectation | None:
        place = self._rule(tick)
        return Expectation(place, [math.dist(place, tick.location)]) if place and not tick.enemy else None
