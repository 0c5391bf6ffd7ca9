"""The simplest script that beats AdvanceBot."""

from bot.base import Bot
from bot.decision import Behaviour, Decision, Why
from bot.tick import Tick

_COLLECT = Decision(Behaviour.COLLECT_ITEMS, why=Why("it always collects"))


class Collector(Bot):
    """A script that always collects, and fires the table's gun at whatever it meets."""

    def decide(self, tick: Tick) -> Decision:
        return _COLLECT
