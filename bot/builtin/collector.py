"""The simplest script that beats AdvanceBot."""

from bot.base import Bot
from bot.decision import Behaviour, Decision, Why
from bot.tick import Tick

_COLLECT = Decision(Behaviour.COLLECT_ITEMS, why=Why("it always collects"))


class Collector(Bot):
    """Always collects, and fires AdvanceBot's choice of gun at whatever it meets."""

    def decide(self, tick: Tick) -> Decision:
        return _COLLECT
