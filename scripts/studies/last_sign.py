"""membot++ with a rule in place of its recall, which shows how much of recall's gain needs a memory."""

import math

import numpy as np

from bot import MemBotPlusPlus, Settings, Tick
from bot.body.body import FRESH_TRAIL
from bot.body.clues import Clues
from bot.learning.episodic.whereabouts import Expectation

_SIGN_SECONDS = 4.0


class LastSign(MemBotPlusPlus):
    """Expects a hidden enemy where it was last seen or heard."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self._clues = Clues()

    def expect(self, tick: Tick) -> Expectation | None:
        clue = self._clues.latest(tick)
        if tick.enemy or clue is None or tick.time - clue.time >= (FRESH_TRAIL if tick.hurt else _SIGN_SECONDS):
            return None
        return Expectation(clue.location, np.array([math.dist(clue.location, tick.location)]), np.ones(1))
