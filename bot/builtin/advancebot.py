"""AdvanceBot is the baseline opponent. It plays by five fixed rules and a fixed table of weapons."""

from functools import cache

from bot.body.gun_choice import TableChoice
from bot.builtin.composed import ComposedBot
from bot.decision import Behaviour, Decision, Why
from bot.settings import Settings
from bot.tick import Tick

LOW_HEALTH = 30
PURSUIT_SECONDS = 3.0


def advance_rule(tick: Tick) -> tuple[Behaviour, str]:
    """Return the behaviour of the first of AdvanceBot's five rules that applies, with the rule's text."""
    if tick.threatened:
        if tick.health < LOW_HEALTH or not tick.loaded:
            return Behaviour.ESCAPE, "1. it is threatened, and is low on health or out of ammunition"
        return Behaviour.ENGAGE, "2. an enemy is in sight or has just hurt it"
    if tick.unseen_for < PURSUIT_SECONDS and tick.behaviour is Behaviour.ENGAGE:
        return Behaviour.ENGAGE, "3. it has just lost sight of the enemy"
    if tick.item:
        return Behaviour.COLLECT_ITEMS, "4. a useful item may be there"
    return Behaviour.RUN_AROUND, "5. it has nothing else to do"


class RuleTactics:
    """`RuleTactics` chooses behaviours by AdvanceBot's five rules."""

    def choose(self, tick: Tick) -> Decision:
        """Return the decision of the first rule that applies."""
        return _decision(*advance_rule(tick))


@cache
def _decision(behaviour: Behaviour, rule: str) -> Decision:
    return Decision(behaviour, why=Why(rule))


class AdvanceBot(ComposedBot):
    """This script is the baseline. It plays by five fixed rules and a fixed table of guns.

    It is modelled on the opponent of the same name in Wang et al. (2012), section IV, and learns nothing. It follows
    the first of these rules that applies:

    - It escapes if it is threatened, and has under 30 health or no ammunition.
    - It engages if an enemy is in sight or has just hurt it.
    - It goes on engaging for 3 seconds after it loses sight of the enemy.
    - It collects a useful item if one may be there.
    - Otherwise it runs around.

    It takes the same `seed` and `settings` as `Bot`.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.tactics, self.gun_choice = RuleTactics(), TableChoice()
