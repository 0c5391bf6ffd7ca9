"""This module keeps the latest steps of experience, so that they can be replayed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.checks import LARGEST_COUNT, State, saved, saved_array, whole
from memory.values.memory import LARGEST_VALUE


class Step(NamedTuple):
    """A `Step` records what followed one action, and which rule learned it.

    Attributes:
        rule: The number of the rule that took the step.
        visit: The step's number among that rule's steps, from 1. It becomes 0 once the rule is forgotten.
        reward: The reward that the step brought.
        discount: The discount of the next state's value, which is 0 for a terminal step.
        target: What the rule now holds for this step: the reward plus the discounted value of the next state.
        following: The next state.
        open: For each action, whether it was allowed in the next state.
    """

    rule: int
    visit: int
    reward: float
    discount: float
    target: float
    following: Sequence[float]
    open: Sequence[bool]


class StoredSteps:
    """`StoredSteps` is a replay buffer of at most `capacity` steps, with one array for each field of `Step`."""

    def __init__(self, capacity: int, features: int, actions: int) -> None:
        self._capacity = capacity
        self._size = self._oldest = self._cursor = 0
        self._columns: dict[str, NDArray[Any]] = {
            **{name: np.zeros(0, np.int64) for name in ("rule", "visit")},
            **{name: np.zeros(0) for name in ("reward", "discount", "target")},
            "following": np.zeros((0, features)),
            "open": np.zeros((0, actions), np.bool_),
        }

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, field: str) -> NDArray[Any]:
        """Return one field of all the steps, as a view that may be written to."""
        return self._columns[field][: self._size]

    def add(self, step: Step) -> None:
        """Store a step. If the buffer is full, it replaces the oldest."""
        if self._size == self._capacity:
            slot, self._oldest = self._oldest, (self._oldest + 1) % self._capacity
        else:
            slot, self._size = self._size, self._size + 1
        if slot == len(self._columns["rule"]):
            rows = min(2 * slot + 64, self._capacity)
            self._columns = {name: np.resize(each, (rows, *each.shape[1:])) for name, each in self._columns.items()}
        for column, value in zip(self._columns.values(), step, strict=True):
            column[slot] = value

    def next_batch(self, most: int) -> NDArray[np.intp]:
        """Return the positions of up to `most` steps that have a next state and whose rule is not forgotten.

        Successive batches cycle through all the steps.
        """
        places = (self._cursor + np.arange(min(most, self._size))) % max(self._size, 1)
        self._cursor = (self._cursor + len(places)) % max(self._size, 1)
        batch: NDArray[np.intp] = places[self["visit"][places] * self["discount"][places] > 0]
        return batch

    def state(self) -> State:
        """Return a snapshot of the steps."""
        return {name: self[name].copy() for name in self._columns} | {"oldest": self._oldest, "cursor": self._cursor}

    def load(self, state: State, visits: Sequence[int]) -> None:
        """Fill an empty buffer from a saved state, which is checked against the `visits` of each rule.

        If the state has more steps than the buffer can hold, the latest are kept.
        """
        size, values = len(saved_array(state, "reward", (None,))), (-LARGEST_VALUE, LARGEST_VALUE)
        bounds = {"rule": (0, len(visits) - 1), "visit": (0, LARGEST_COUNT), "reward": values, "target": values}
        columns = {
            name: saved_array(state, name, (size, *each.shape[1:]), *bounds.get(name, (0, 1)), each.dtype.type)
            for name, each in self._columns.items()
        }
        if not columns["open"].any(axis=1).all() or (columns["visit"] > np.array(visits)[columns["rule"]]).any():
            raise ValueError("the saved steps do not agree with the saved rules")
        oldest, cursor = (whole(f"the saved {key}", saved(state, key), 0, size) for key in ("oldest", "cursor"))
        if size == self._capacity:
            self._oldest, order = oldest % size, np.arange(size)
        else:
            order = np.roll(np.arange(size), -oldest)[-self._capacity :]
        self._size, self._cursor = len(order), cursor
        self._columns = {name: column[order] for name, column in columns.items()}
