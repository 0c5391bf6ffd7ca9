"""What being shot at says about guns."""

from collections.abc import Mapping

import numpy as np

from bot.learning.episodic.numbering import GUN_SLOTS
from bot.learning.parts import Learner
from bot.learning.weapons import enemy_fire
from memory import Event, Memory, Use
from memory.checks import Floats, State, saved_array
from memory.sharing import STEPS, tally_uses

_HEARSAY_SECONDS = 6.0  # the most that the enemy's fire with one gun counts for
_HEARSAY_KEPT = 0.995  # of that, from one episode to the next


class EnemyGuns(Learner):
    """What the enemy's guns have done. It is kept apart, since a bot that dodges makes good guns look poor."""

    def __init__(self) -> None:
        self._tally = np.zeros((2, GUN_SLOTS, STEPS))
        self._open: list[Use] = []

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"enemy weapons": self}

    def observe(self, event: Event) -> None:
        if use := enemy_fire(event):
            self._open.append(use)

    def end_episode(self) -> None:
        self._tally, self._open = _HEARSAY_KEPT * self._tally + tally_uses(self._open, GUN_SLOTS), []

    def first_guess(self) -> Floats:
        """Its tally, with so little weight that the bot's own fire soon outweighs it."""
        seconds = self._tally[0].sum(axis=1, keepdims=True)
        guess: Floats = self._tally * (_HEARSAY_SECONDS / np.maximum(seconds, _HEARSAY_SECONDS))
        return guess

    def state(self) -> State:
        return {"tally": self._tally.copy()}

    def restore(self, state: State) -> None:
        self._tally, self._open = saved_array(state, "tally", self._tally.shape, 0).copy(), []
