"""Marksman is the strongest script. It knows the game's stock figures, and learns nothing."""

from bot.base import Bot
from bot.body.clues import Clues
from bot.body.evading import EVADE
from bot.body.item_planner import ItemPlanner
from bot.builtin.marksman_dodging import DodgeRule
from bot.builtin.marksman_guns import GunRule
from bot.builtin.marksman_items import PLANNER, MarksmanItems
from bot.builtin.veteran_roles import scripted_role
from bot.decision import AnyBehaviour, Behaviour, Decision, FlagBehaviour, Why
from bot.senses.items import KnownItem
from bot.settings import Settings
from bot.tick import Tick
from gamebots_client import Vec


class EnemyRule:
    """An `EnemyRule` assumes that the enemy is where its latest clue puts it, for `fresh_seconds` after that clue."""

    def __init__(self, fresh_seconds: float = 6.0) -> None:
        self._fresh_seconds = fresh_seconds
        self._clues = Clues()

    def __call__(self, tick: Tick) -> Vec | None:
        """Return the enemy's assumed location, or None if there is no fresh clue. Call it on every tick."""
        clue = self._clues.latest(tick)
        return clue.location if clue and tick.time - clue.time < self._fresh_seconds else None


def role_rule(tick: Tick) -> tuple[FlagBehaviour, str] | None:
    """Return the bot's role in capture the flag, with the reason.

    The result is None in other games, and when the bot should fetch a weapon first.
    """
    return scripted_role(tick, tick.team, tick.flags) if tick.team and tick.flags else None


def fight_rule(tick: Tick, item: KnownItem | None) -> tuple[Behaviour, str]:
    """Return the behaviour, with the reason. The bot runs for `item`, the planner's goal, even in a fight."""
    if item:
        return Behaviour.COLLECT_ITEMS, f"the {item.pickup.label} is worth the most for the time that it takes"
    return Behaviour.ENGAGE if tick.enemy else Behaviour.RUN_AROUND, "no item is worth a trip"


class Marksman(Bot):
    """This is the strongest script. It knows the game's stock figures, and learns nothing.

    It leads its shots, chooses its gun and aim from a table of measured damage, plans its trips by what items are worth
    and when they return, and evades projectiles. It takes the same `seed` and `settings` as `Bot`.

    Attributes:
        enemy_rule: The rule that says where a hidden enemy is.
        dodge_rule: The rule that says when to evade a projectile.
        gun_rule: The rule that chooses the gun and the aim.
        planner: The item planner.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.enemy_rule, self.dodge_rule, self.gun_rule = EnemyRule(), DodgeRule(), GunRule()
        self.planner = ItemPlanner(MarksmanItems(), PLANNER)

    def decide(self, tick: Tick) -> Decision:
        enemy, role = self.enemy_rule(tick), role_rule(tick)
        if role:
            self.planner.drop_goal()
        item = None if role else self.planner.choose(tick, enemy).item
        behaviour: AnyBehaviour
        if self.dodge_rule(tick):
            behaviour, rule = EVADE, "a projectile will pass near"
        else:
            behaviour, rule = role or fight_rule(tick, item)
        gun, aim = self.gun_rule(tick, enemy)
        return Decision(behaviour, gun.gun, gun.explain(Why(rule)), item=item, face=enemy, aim=aim)
