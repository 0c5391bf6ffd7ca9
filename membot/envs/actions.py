"""How an agent acts. An action has a part for the behaviour, or four for motor control, and then the gun and aim."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete, Space
from numpy.typing import NDArray

from bot import Decision, Tick
from bot.decision import AimName
from bot.learning.state import StateCoding
from membot.envs import motor
from membot.envs.observations import GUNS
from membot.errors import UsageError

Action = Sequence[int]
"""An index for each part."""

AIMS: tuple[AimName, ...] = ("lock", "lead", "hold")
"""The choices of `choose_aim` with behaviours."""
MOTOR_AIMS: tuple[AimName | None, ...] = (None, "lock", "lead")
"""The choices of `choose_aim` with motor control, where None fires straight ahead."""


class Parts(MultiDiscrete):
    """A MultiDiscrete whose `sample` also takes a mask that is one array, with a row for each part, padded with zeros.

    Vector environments stack such masks as numbers, which they cannot do with a tuple of arrays.
    """

    def sample(self, mask: Any = None, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(mask, np.ndarray):
            mask = tuple(row[:size] for row, size in zip(mask, self.nvec, strict=True))
        return super().sample(mask, *arguments, **keywords)


class Actions:
    """The actions of an agent that chooses among `decisions`, or that has motor control if there are none."""

    def __init__(
        self, decisions: Sequence[Decision], coding: StateCoding, choose_weapon: bool, choose_aim: bool
    ) -> None:
        self._decisions, self._coding = decisions, coding
        sizes = self._sizes = [len(decisions)] if decisions else [len(part) for part in motor.PARTS]
        self._gun_part = len(sizes) if choose_weapon else None
        self._aims = (AIMS if decisions else MOTOR_AIMS) if choose_aim else ()
        sizes += [len(GUNS)] if choose_weapon else []
        sizes += [len(self._aims)] if choose_aim else []
        self.space: Space[Any] = Parts(sizes) if len(sizes) > 1 else Discrete(sizes[0])

    def read(self, given: Any) -> Action:
        """Returns a member of the action space as plain numbers. Raises UsageError for anything else."""
        numbers, sizes = np.asarray(given), self._sizes
        if numbers.dtype.kind in "iu" and numbers.shape == self.space.shape:
            action: list[int] = numbers.ravel().tolist()
            if all(0 <= index < size for index, size in zip(action, sizes, strict=True)):
                return action
        raise UsageError(f"{given!r} is not an action. Give a member of the action space, {self.space}.")

    def decision(self, tick: Tick, action: Action) -> Decision:
        """Returns what an action tells the body on this tick."""
        decisions = self._decisions
        decision = decisions[action[0]] if decisions else motor.motor_decision(tick, *action[: len(motor.PARTS)])
        if self._gun_part:
            decision = decision._replace(gun=GUNS[action[self._gun_part]])
        if self._aims and (aim := self._aims[action[-1]]) and decision.aim != "hold":
            decision = decision._replace(aim=aim)
        return decision

    def mask(self, tick: Tick) -> NDArray[np.int8]:
        """Returns which choices are allowed, in the form that the action space's `sample` takes."""
        rows = self._allowed(tick)
        if len(rows) == 1:
            return np.array(rows[0], np.int8)
        width = max(self._sizes)
        return np.array([row + [False] * (width - len(row)) for row in rows], np.int8)

    def flat_mask(self, tick: Tick) -> NDArray[np.bool_]:
        """Returns which choices are allowed as sb3-contrib takes it, with one part after another."""
        return np.array([choice for row in self._allowed(tick) for choice in row], np.bool_)

    def _allowed(self, tick: Tick) -> list[list[bool]]:
        rows = [[True] * size for size in self._sizes]
        if self._decisions:
            allowed = self._coding.allowed(tick)
            rows[0] = [decision.behaviour in allowed for decision in self._decisions]
        if self._gun_part and any(loaded := [gun in tick.guns for gun in GUNS]):
            rows[self._gun_part] = loaded
        return rows
