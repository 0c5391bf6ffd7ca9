"""This module defines an agent's action space, and turns its actions into decisions.

An action has one part for the behaviour, or four for motor control. The gun and the aim may follow as further parts.
"""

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
"""An action is the index of the choice made in each of its parts."""

AIMS: tuple[AimName, ...] = ("lock", "lead", "hold")
"""These are the aims among which an agent with behaviours chooses when `choose_aim` is set, in the action's order."""
MOTOR_AIMS: tuple[AimName | None, ...] = (None, "lock", "lead")
"""These are the aims among which an agent with motor control chooses. None fires straight ahead."""


class MaskedMultiDiscrete(MultiDiscrete):
    """This is a `MultiDiscrete` space whose `sample` also takes a mask as one two-dimensional array.

    The array has a row for each part of the action, padded with zeros. Vector environments can stack such masks as
    numbers, which they cannot do with Gymnasium's tuple of arrays.
    """

    def sample(self, mask: Any = None, *arguments: Any, **keywords: Any) -> Any:
        """Return a random action. A part whose row of `mask` allows nothing takes its first choice."""
        if not isinstance(mask, np.ndarray):
            return super().sample(mask, *arguments, **keywords)
        # Gymnasium's own masked sampling would take a sixth of the time of a step with motor control.
        rows = zip(mask.tolist(), self.nvec.tolist(), strict=True)
        allowed = [[index for index in range(size) if row[index]] or [0] for row, size in rows]
        return np.array([choices[self.np_random.integers(len(choices))] for choices in allowed], self.dtype)


class Actions:
    """An `Actions` holds an agent's action space, and says what each action means and when it is allowed.

    The agent chooses among `decisions`. If that list is empty, it has motor control.
    """

    def __init__(
        self, decisions: Sequence[Decision], coding: StateCoding, choose_weapon: bool, choose_aim: bool
    ) -> None:
        self._decisions, self._coding = decisions, coding
        sizes = self._sizes = [len(decisions)] if decisions else [len(part) for part in motor.PARTS]
        self._gun_part = len(sizes) if choose_weapon else None
        self._aims = (AIMS if decisions else MOTOR_AIMS) if choose_aim else ()
        sizes += [len(GUNS)] if choose_weapon else []
        sizes += [len(self._aims)] if choose_aim else []
        self.space: Space[Any] = MaskedMultiDiscrete(sizes) if len(sizes) > 1 else Discrete(sizes[0])

    def read(self, given: Any) -> Action:
        """Return a member of the action space as a list of indexes. Raise `UsageError` for anything else."""
        numbers, sizes = np.asarray(given), self._sizes
        if numbers.dtype.kind in "iu" and numbers.shape == self.space.shape:
            action: list[int] = numbers.ravel().tolist()
            if all(0 <= index < size for index, size in zip(action, sizes, strict=True)):
                return action
        raise UsageError(f"{given!r} is not an action. Give a member of the action space, {self.space}.")

    def decision(self, tick: Tick, action: Action) -> Decision:
        """Return the decision that the body carries out for an action on this tick."""
        decisions = self._decisions
        decision = decisions[action[0]] if decisions else motor.motor_decision(tick, *action[: len(motor.PARTS)])
        if self._gun_part:
            decision = decision._replace(gun=GUNS[action[self._gun_part]])
        if self._aims and (aim := self._aims[action[-1]]) and decision.aim != "hold":
            decision = decision._replace(aim=aim)
        return decision

    def mask(self, tick: Tick) -> NDArray[np.int8]:
        """Return which choices are allowed, in the form that the action space's `sample` takes."""
        rows = self._allowed(tick)
        if len(rows) == 1:
            return np.array(rows[0], np.int8)
        width = max(self._sizes)
        return np.array([row + [False] * (width - len(row)) for row in rows], np.int8)

    def flat_mask(self, tick: Tick) -> NDArray[np.bool_]:
        """Return which choices are allowed as sb3-contrib takes it, with one part after another."""
        return np.array([choice for row in self._allowed(tick) for choice in row], np.bool_)

    def _allowed(self, tick: Tick) -> list[list[bool]]:
        rows = [[True] * size for size in self._sizes]
        if self._decisions:
            allowed = self._coding.allowed(tick)
            rows[0] = [decision.behaviour in allowed for decision in self._decisions]
        if self._gun_part and any(loaded := [gun in tick.guns for gun in GUNS]):
            rows[self._gun_part] = loaded
        return rows
