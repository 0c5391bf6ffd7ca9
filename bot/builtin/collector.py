"""Collector is the simplest script that beats AdvanceBot."""

from bot.base import Bot
from bot.decision import Behaviour, Decision, Why
from bot.tick import Tick

_COLLECT = Decision(Behaviour.COLLECT_ITEMS, why=Why("it always collects items"))


class Collector(Bot):
    """This script always collects items, and fires at any enemy that it meets on the way.

    It leaves the choice of gun to the body's table, and learns nothing.
    """

    def decide(self, tick: Tick) -> Decision:
        return _COLLECT
