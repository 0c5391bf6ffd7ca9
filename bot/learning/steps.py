"""This module divides play into steps, each of which has one state and one behaviour.

A learner chooses once in each step, and learns once from it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.learning.state import State, StateCoding
from bot.tick import Event, Tick


class Timer:
    """A `Timer` tells when a new step begins, and so when to choose again.

    That is when the state has changed, or the behaviour has lasted for `step_seconds` or is no longer allowed.
    """

    def __init__(self, coding: StateCoding) -> None:
        self._coding = coding
        self._state: State = ()
        self._began = -math.inf

    def due(self, tick: Tick, option: Any = None) -> bool:
        """Return whether a step begins with this tick. Call it once for each tick.

        `option` is the option in force, which is by default the tick's behaviour.
        """
        option = tick.behaviour if option is None else option
        state, in_time = self._coding.state(tick), 0 <= tick.time - self._began < self._coding.step_seconds
        if in_time and state == self._state and option in self._coding.allowed(tick):
            return False
        self._state, self._began = state, tick.time
        return True


@dataclass(slots=True)
class Step:
    """A `Step` is a stretch of play with one state and one behaviour.

    Attributes:
        start: The tick at which it began.
        state: The values of the coding's watched features at that tick.
        behaviour: The behaviour, or another kind of option, that was in force.
        gain: The sum over its events of what the learner measures, which is usually the reward.
        seconds: How long it has lasted, in game seconds.
    """

    start: Tick
    state: State
    behaviour: Any
    gain: float = 0.0
    seconds: float = 0.0


class Steps:
    """`Steps` divides events into steps, whoever chose the behaviours. It skips behaviours that the coding lacks.

    `gain` returns what an event adds to its step. `finished` is called with each step and the tick that follows it, or
    with None in place of the tick if `final` holds for the step's last event.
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
        """Take the next event, with the behaviour or other option that was in force during it."""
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
