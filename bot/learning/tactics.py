"""Choosing a behaviour: by chance, or by procedural memory."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.decision import Behaviour, Why
from bot.learning.state import State, StateCoding
from bot.tick import Event, Tick
from memory import TDFalcon

_KEEP_SECONDS = 2.0


class RandomTactics:
    """Draws a behaviour whenever the state changes, or the last has had its time."""

    def __init__(self, coding: StateCoding, rng: random.Random) -> None:
        self.coding = coding
        self._rng = rng
        self._state: State = ()
        self._chosen_at = -math.inf
        self._choice = Behaviour.RUN_AROUND, Why()

    def choose(self, tick: Tick) -> tuple[Behaviour, Why]:
        state, allowed = self.coding.state(tick), self.coding.allowed(tick)
        expired = not 0 <= tick.time - self._chosen_at < _KEEP_SECONDS
        if expired or state != self._state or tick.behaviour not in allowed:
            self._state, self._chosen_at, self._choice = state, tick.time, self._choose_anew(tick, allowed)
        return self._choice

    def _choose_anew(self, tick: Tick, allowed: tuple[Behaviour, ...]) -> tuple[Behaviour, Why]:
        return self._rng.choice(allowed), Why("chance", exploring=True)


@dataclass(slots=True)
class _Step:
    """A stretch of events with one state and one behaviour."""

    state: State
    cue: State
    behaviour: Behaviour
    reward: float = 0.0
    seconds: float = 0.0


class LearnedTactics(RandomTactics):
    """TD-FALCON. It learns from events alone, so it can learn as well from what another bot did."""

    def __init__(
        self,
        coding: StateCoding,
        rng: random.Random,
        memory: TDFalcon,
        reward: Callable[[Event], float],
        discount_per_second: float | None,
    ) -> None:
        """With no `discount_per_second`, each step is discounted alike, however long it took."""
        super().__init__(coding, rng)
        self.memory = memory
        self._reward = reward
        self._discount = discount_per_second
        self._step: _Step | None = None

    def _choose_anew(self, tick: Tick, allowed: tuple[Behaviour, ...]) -> tuple[Behaviour, Why]:
        if len(allowed) == 1:
            return allowed[0], Why("no other behaviour is open")
        choice = self.memory.choose(self.coding.cue(tick), self._rng, allowed)
        behaviour = Behaviour(choice.action)
        if choice.category is None:
            return behaviour, Why("no rule covers this yet", exploring=True)
        condition = self.coding.describe(*self.memory.art.read(choice.category)["state"])
        return behaviour, Why(f"IF {condition} THEN {behaviour.label}", round(choice.value, 3), choice.explored)

    def learn(self, event: Event) -> None:
        step, coding = self._step, self.coding
        if step and step.behaviour is not event.behaviour:
            self._finish(step, event.before)
            step = None
        if event.behaviour is not None:
            step = self._step = step or _Step(coding.state(event.before), coding.cue(event.before), event.behaviour)
            step.reward += self._reward(event)
            step.seconds += event.seconds
            if event.ends_trial:
                self._finish(step, None)
            elif event.after is None:  # the connection ended
                self._finish(step, event.before)
            elif step.seconds >= _KEEP_SECONDS - 0.01 or coding.state(event.after) != step.state:
                self._finish(step, event.after)
        if event.ends_trial:
            self.memory.end_trial()

    def _finish(self, step: _Step, following: Tick | None) -> None:
        self._step = None
        if following is None:
            self.memory.learn(step.cue, step.behaviour, step.reward, None)
            return
        discount = None if self._discount is None else self._discount**step.seconds
        cue, allowed = self.coding.cue(following), self.coding.allowed(following)
        self.memory.learn(step.cue, step.behaviour, step.reward, cue, allowed=allowed, discount=discount)

    def rules(self) -> list[dict[str, Any]]:
        """Like the paper's Table I, the best supported first."""
        return [
            {
                "if": self.coding.describe(rule.low, rule.high),
                "then": Behaviour(rule.action).label,
                "value": round(rule.value, 3),
                "visits": rule.visits,
            }
            for rule in sorted(self.memory.rules(), key=lambda rule: -rule.visits)
        ]
