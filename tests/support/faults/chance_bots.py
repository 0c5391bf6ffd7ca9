"""Bots whose play depends on more than their seed."""

import random

import numpy as np

from membot import Behaviour, Bot


class Chooser(Bot):
    """All its chance comes from self.rng, but it draws from a set of names."""

    def decide(self, tick):
        return Behaviour[self.rng.choice(list({"RUN_AROUND", "COLLECT_ITEMS", "ENGAGE", "ESCAPE"}))]


class Gambler(Bot):
    """Draws on both global generators: as it is made, as it decides and as it learns."""

    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.mood = np.random.normal()

    def decide(self, tick):
        return Behaviour.ENGAGE if random.gauss(self.mood, 1) > 0 else Behaviour.COLLECT_ITEMS

    def learn(self, event):
        self.mood = 0.9 * self.mood + np.random.normal()
