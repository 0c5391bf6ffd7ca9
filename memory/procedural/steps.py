"""The latest steps of experience, kept by their states' categories so that they can be replayed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.checks import LARGEST_COUNT, Floats, State, saved, saved_array, whole
from memory.names import Arrangement

LARGEST_REWARD = 1e100  # so that sums of squares stay finite


class Step(NamedTuple):
    """`visit` counts the steps of its rule, from 1; it is 0 once that rule is forgotten. A last step has discount 0."""

    category: int
    action: int
    visit: int
    reward: float
    discount: float
    following: int  # the next state's category


class StoredSteps:
    """Holds at most `capacity` steps, and the actions that were open after each. A new one replaces the oldest."""

    def __init__(self, capacity: int, actions: int) -> None:
        self._capacity = capacity
        self._size = self._oldest = 0
        self._columns = {name: np.zeros(0, kind) for name, kind in Step.__annotations__.items()}
        self._closed: Floats = np.zeros((actions, 0))  # one column a step: 0 for an open action, else minus infinity

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, field: str) -> NDArray[Any]:
        """One field of Step, for all the steps."""
        return self._columns[field][: self._size]

    def oldest_if_full(self, values: Floats) -> tuple[Step, float] | None:
        """The step that the next one will replace, with its target."""
        if self._size < self._capacity:
            return None
        slot = self._oldest
        step = Step._make([column.item(slot) for column in self._columns.values()])
        best = max((values[step.following] + self._closed[:, slot]).tolist())
        return step, step.reward + step.discount * best

    def add(self, step: Step, allowed: Sequence[int]) -> None:
        if self._size == self._capacity:
            slot, self._oldest = self._oldest, (self._oldest + 1) % self._capacity
        else:
            slot, self._size = self._size, self._size + 1
        if slot == self._closed.shape[1]:
            spare = min(slot + 64, self._capacity - slot)
            self._columns = {name: np.pad(column, (0, spare)) for name, column in self._columns.items()}
            self._closed = np.pad(self._closed, ((0, 0), (0, spare)))
        for column, value in zip(self._columns.values(), step, strict=True):
            column[slot] = value
        closed = self._closed[:, slot]
        closed.fill(-np.inf)
        for action in allowed:
            closed[action] = 0.0

    def targets(self, values: Floats) -> Floats:
        """Each step's reward, plus the discounted value of the best action that was open after it (eq. 7)."""
        best = np.maximum.reduce(values.T.take(self["following"], axis=1) + self._closed[:, : self._size])
        targets: Floats = self["reward"] + self["discount"] * best
        return targets

    def forget(self, category: int, values: Floats) -> None:
        """Drop a category's own steps. Those that led to it keep their present targets."""
        self["visit"][self["category"] == category] = 0
        if (led := self["following"] == category).any():
            self["reward"][led] = self.targets(values)[led].clip(-LARGEST_REWARD, LARGEST_REWARD)
            self["discount"][led] = 0

    def state(self) -> State:
        columns = {name: self[name].copy() for name in self._columns}
        return {**columns, "open": self._closed[:, : self._size].T == 0, "oldest": self._oldest}

    def load(self, state: State, visits: NDArray[np.int64], actions: Arrangement) -> None:
        """Fill an empty store, for rules with these visits. Of more steps than it can hold, the latest stay."""
        is_open = saved_array(state, "open", (None, actions.saved), dtype=np.bool_)
        size, last = len(is_open), len(visits) - 1
        bounds = (
            (0, last),
            (0, actions.saved - 1),
            (0, LARGEST_COUNT),
            (-LARGEST_REWARD, LARGEST_REWARD),
            (0, 1),
            (0, last),
        )
        columns = {
            name: saved_array(state, name, (size,), low, high, column.dtype.type)
            for (name, column), (low, high) in zip(self._columns.items(), bounds, strict=True)
        }
        renumbered = [actions.positions.index(was) for was in range(actions.saved)]
        columns["action"] = np.take(renumbered, columns["action"])
        if not is_open.any(axis=1).all() or (columns["visit"] > visits[columns["category"], columns["action"]]).any():
            raise ValueError("the saved steps do not agree with the saved rules")
        oldest = whole("the saved oldest step", saved(state, "oldest"), 0, max(size - 1, 0))
        if size == self._capacity:
            self._oldest, order = oldest, np.arange(size)
        else:
            order = np.roll(np.arange(size), -oldest)[-self._capacity :]
        self._size, self._columns = len(order), {name: column[order] for name, column in columns.items()}
        self._closed = np.where(actions.apply(is_open[order]).T, 0.0, -np.inf).copy()
