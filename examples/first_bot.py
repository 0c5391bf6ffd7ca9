"""This bot fights once it is armed. Run: membot compare examples/first_bot.py:FirstBot"""

from membot import Behaviour, Bot, Tick


class FirstBot(Bot):
    def decide(self, tick: Tick) -> Behaviour:
        if tick.enemy and tick.armed:
            return Behaviour.ENGAGE
        if tick.item:
            return Behaviour.COLLECT_ITEMS
        return Behaviour.RUN_AROUND
