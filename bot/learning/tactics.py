"""This module chooses a behaviour for each step, by chance or by procedural memory."""

import random
from abc import ABC, abstractmethod

from bot.decision import AnyBehaviour, Behaviour, Decision, Why
from bot.learning.procedural import Procedural
from bot.learning.state import StateCoding
from bot.learning.steps import Timer
from bot.tick import Tick
from memory.procedural import ReplayFalcon, TDFalcon

NO_CHOICE = Why("No other behaviour is open.")


class StepwiseTactics(ABC):
    """`StepwiseTactics` chooses a behaviour as each step begins, and keeps it until the next step."""

    def __init__(self, coding: StateCoding) -> None:
        self.coding = coding
        self._timer = Timer(coding)
        self._decision = Decision(Behaviour.RUN_AROUND)

    def choose(self, tick: Tick) -> Decision:
        """Return the decision for this tick, which is a new one if a step begins."""
        if self._timer.due(tick):
            self._decision = self._choose_anew(tick, self.coding.allowed(tick))
        return self._decision

    @abstractmethod
    def _choose_anew(self, tick: Tick, allowed: tuple[AnyBehaviour, ...]) -> Decision: ...


class RandomTactics(StepwiseTactics):
    """`RandomTactics` draws one of the behaviours that are open."""

    def __init__(self, coding: StateCoding, rng: random.Random) -> None:
        super().__init__(coding)
        self._rng = rng

    def _choose_anew(self, tick: Tick, allowed: tuple[AnyBehaviour, ...]) -> Decision:
        return Decision(self._rng.choice(allowed), why=Why("It chooses by chance.", exploring=True))


class LearnedTactics(StepwiseTactics):
    """`LearnedTactics` takes the behaviour that procedural memory chooses."""

    def __init__(self, procedural: Procedural, rng: random.Random) -> None:
        super().__init__(procedural.coding)
        self._procedural = procedural
        self._rng = rng

    @property
    def memory(self) -> TDFalcon | ReplayFalcon:
        """Return the memory that makes the choice."""
        return self._procedural.memory

    def _choose_anew(self, tick: Tick, allowed: tuple[AnyBehaviour, ...]) -> Decision:
        if len(allowed) == 1:
            return Decision(allowed[0], why=NO_CHOICE)
        behaviour, why = self._procedural.choose_now(tick, self._rng, allowed)
        return Decision(behaviour, why=why)
