"""A step is a stretch of play with one state and one behaviour. Learners choose once a step, and learn once a step."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.learning.state import State, StateCoding
from bot.tick import Event, Tick


class Timer:
    """Tells when to choose again: the state has changed, or the behaviour has had its time or is no longer open."""

    def __init__(self, coding: StateCoding) -> None:
        self._coding = coding
        self._state: State = ()
        self._began = -math.inf

    def due(self, tick: Tick, option: Any = None) -> bool:
        """Returns whether a step begins with this tick. Ask once a tick. `option` defaults to its behaviour."""
        option = tick.behaviour if option is None else option
        state, in_time = self._coding.state(tick), 0 <= tick.time - self._began < self._coding.step_seconds
        if in_time and state == self._state and option in self._coding.allowed(tick):
            return False
        self._state, self._began = state, tick.time
        return True


@dataclass(slots=True)
class Step:
    """`gain` is the sum over its events of whatever the learner measures."""

    start: Tick
    state: State
    behaviour: Any  # or another kind of option
    gain: float = 0.0
    seconds: float = 0.0


class Steps:
    """Cuts events into steps, whoever chose the behaviours. Those that the coding does not list are passed over.

    `finished` gets each step with the tick that follows it, or with None if `final` holds for its last event.
    """

    def __init__(
        self,
        coding: StateCoding,
        gain: Callable[[Event], float],
        final: Callable[[Event], bool],
        finished: Callable[[Step, Tick | None], None],
    ) -> None:
        self._coding, self._gain, self._final, self._finished = coding, gain, final, finished
        self._step: Step | None = None

    def add(self, event: Event, behaviour: Any) -> None:
        """Takes the next event, with the behaviour or other option that was in force."""
        coding = self._coding
        if self._step and self._step.behaviour != behaviour:
            self._finish(self._step, event.before)
        if behaviour is None or behaviour not in coding.behaviours:
            return
        step = self._step = self._step or Step(event.before, coding.state(event.before), behaviour)
        step.gain += self._gain(event)
        step.seconds += event.seconds
        if self._final(event):
            self._finish(step, None)
        elif event.after is None:  # the connection ended
            self._finish(step, event.before)
        elif step.seconds >= coding.step_seconds - 0.01 or coding.state(event.after) != step.state:
            self._finish(step, event.after)

    def _finish(self, step: Step, following: Tick | None) -> None:
        self._step = None
        self._finished(step, following)
