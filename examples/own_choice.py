"""This bot is membot++ with one more learned choice.

    membot compare examples/own_choice.py:Facer

It learns where to look while the enemy is hidden: towards the place where it expects the enemy, or the way it runs.
"""

from bot import MemBotPlusPlus
from bot.learning.procedural import LearnedChoice, exchange
from bot.learning.state import UNSEEN, Coding, Measure
from membot import Decision, Settings, Tick

HEALTH = Measure("health", lambda tick: tick.health, low=0, high=200)


class Facer(MemBotPlusPlus):
    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        coding = Coding(options=["face the enemy", "face ahead"], features=[HEALTH, UNSEEN])
        self.facing = LearnedChoice("facing", coding, reward=exchange, rng=self.rng)
        self.learners.append(self.facing)  # so that it gets every event, and is saved

    def decide(self, tick: Tick) -> Decision:
        decision, (option, _) = super().decide(tick), self.facing.choose(tick)
        return decision._replace(face=None) if option == "face ahead" else decision
