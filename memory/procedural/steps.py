"""The latest steps of experience, which are kept so that they can be replayed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.checks import LARGEST_COUNT, State, saved, saved_array, whole
from memory.values.memory import LARGEST_VALUE


class Step(NamedTuple):
    """One action's consequences, and where they were learned."""

    rule: int
    visit: int  # its number among its rule's steps, from 1; or 0, once that rule is forgotten
    reward: float
    discount: float  # 0 for a terminal step
    target: float  # what its rule holds for it now: the reward plus the discounted value of the next state
    following: Sequence[float]  # the next state
    open: Sequence[bool]  # for each action, whether it was open there


class StoredSteps:
    """Holds at most `capacity` steps, with one array for each field of Step. A new step replaces the oldest."""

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
        """Returns one field of Step for all the steps, as a view that may be written to."""
        return self._columns[field][: self._size]

    def add(self, step: Step) -> None:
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
        """Returns the places of up to `most` steps that have a next state. Successive batches go round all steps."""
        places = (self._cursor + np.arange(min(most, self._size))) % max(self._size, 1)
        self._cursor = (self._cursor + len(places)) % max(self._size, 1)
        batch: NDArray[np.intp] = places[self["visit"][places] * self["discount"][places] > 0]
        return batch

    def state(self) -> State:
        return {name: self[name].copy() for name in self._columns} | {"oldest": self._oldest, "cursor": self._cursor}

    def load(self, state: State, visits: Sequence[int]) -> None:
        """Fills an empty store, for rules with these visits. Of more steps than it can hold, the latest stay."""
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
