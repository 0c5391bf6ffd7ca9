"""This module has a scripted version of each of membot++'s parts, which follows marksman's rule.

The key `PART=script` selects one. To change such a rule a little, subclass it.
"""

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
    """This `fighting` part collects the planner's item even in a fight.

    With no item to collect, it engages an enemy in sight, and otherwise runs around.
    """

    def fight(self, tick: Tick, goal: ItemGoal) -> tuple[AnyBehaviour, Why]:
        return fight_rule(tick, goal.item)[0], Why("It follows marksman's rule for a fight.")


class ScriptedDodging(Part):
    """This `dodging` part evades each projectile that will soon pass near the bot."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = DodgeRule()

    def dodge(self, tick: Tick) -> Why | None:
        return Why("A projectile will pass near.") if self._rule(tick) else None


class ScriptedRoles(Part):
    """This `roles` part first fetches a weapon. Then one player in three defends, and the rest attack.

    Carrying a flag, a nearby flag to take, and the loss of the team's own flag all take precedence over that.
    """

    def role(self, tick: Tick) -> tuple[AnyBehaviour, Why]:
        role, rule = role_rule(tick) or (FIGHT, "it needs a weapon")
        return role, Why(f"It takes this role because {rule}.")


class ScriptedGuns(Part):
    """This `guns` part takes the gun and the aim from a table that was measured with the stock weapons."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = GunRule()

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        return self._rule(tick, expected.place if expected else None)

    def firepower(self, guns: tuple[Gun, ...], optimistic: bool) -> float:
        return firepower(guns)


class ScriptedItems(Part):
    """This `items` part values items by the game's stock amounts, return times and weapons."""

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
    """This `enemy` part expects a hidden enemy at the place where it was last seen or heard."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rule = EnemyRule()

    def expect(self, tick: Tick) -> Expectation | None:
        place = self._rule(tick)
        return Expectation(place, [math.dist(place, tick.location)]) if place and not tick.enemy else None
