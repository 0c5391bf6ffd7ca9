"""The yardstick: fixed rules and a fixed weapon table."""

from functools import cache

from bot.body.gun_choice import TableChoice
from bot.builtin.composed import ComposedBot
from bot.decision import Behaviour, Decision, Why
from bot.settings import Settings
from bot.tick import Tick

LOW_HEALTH = 30
PURSUIT_SECONDS = 3.0


def advance_rule(tick: Tick) -> tuple[Behaviour, str]:
    """The first rule that fits."""
    if tick.threatened:
        if tick.health < LOW_HEALTH or not tick.loaded:
            return Behaviour.ESCAPE, "1. threatened, and low on health or out of ammunition"
        return Behaviour.ENGAGE, "2. an enemy is in sight or has just hurt it"
    if tick.unseen_for < PURSUIT_SECONDS and tick.behaviour is Behaviour.ENGAGE:
        return Behaviour.ENGAGE, "3. it has just lost sight of the enemy"
    if tick.item:
        return Behaviour.COLLECT_ITEMS, "4. a useful item may be there"
    return Behaviour.RUN_AROUND, "5. nothing else to do"


class RuleTactics:
    """Takes the behaviour of the first rule that fits."""

    def choose(self, tick: Tick) -> Decision:
        return _decision(*advance_rule(tick))


@cache
def _decision(behaviour: Behaviour, rule: str) -> Decision:
    return Decision(behaviour, why=Why(rule))


class AdvanceBot(ComposedBot):
    """The yardstick: behaviour by five fixed rules, gun by a fixed table of distances."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.tactics, self.gun_choice = RuleTactics(), TableChoice()
