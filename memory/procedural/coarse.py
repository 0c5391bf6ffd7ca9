"""Coarse rules: what the states that are alike in a few features have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.art import Span
from memory.channels import Channel
from memory.checks import Floats, State, saved, saved_array
from memory.forgetting import Forgetting
from memory.names import Arrangement
from memory.procedural.categories import Categories, Point

LARGEST_VALUE = 1e150


class CoarseField:
    """Categories over the features at the positions in `kept`. Each has a level, and an edge for each action."""

    def __init__(self, kept: Sequence[int], actions: int, vigilance: float, forgetting: Forgetting) -> None:
        self._kept, self._vigilance = list(kept), float(vigilance)
        self._categories = Categories(Channel(len(kept) or 1, rho=vigilance, name="state"), forgetting)
        self.parents: NDArray[np.int64] = np.zeros(0, np.int64)  # for each fine category, the one that it lies under
        self.levels: Floats = np.zeros(0)
        self.edges: Floats = np.zeros((0, actions))
        self.weights: Floats = np.zeros((0, actions))  # of the steps behind each edge
        self._spans: dict[int, Span] = {}  # these two hold until the next `adopt`
        self._rules: NDArray[np.int64] | None = None  # for each fine rule, the position of its edge

    def find(self, point: Point, fine: int | None) -> int | None:
        """The category of a state, which is in that fine category or in none."""
        return self._categories.find(self._narrowed(point)) if fine is None else self.parents.item(fine)

    def adopt(self, fine: int, point: Point) -> None:
        """Place a new fine category. None of this field's is ever forgotten, since fine ones may lie under it."""
        parent, new = self._categories.learn(self._narrowed(point), forget=False)
        if new:
            self.levels, self.edges, self.weights = map(longer, (self.levels, self.edges, self.weights))
        if fine == len(self.parents):
            self.parents = longer(self.parents)
        self.parents[fine] = parent
        self._spans, self._rules = {}, None

    def _narrowed(self, point: Point) -> Point:
        return tuple([point[position] for position in self._kept]) or (0.0,)  # with no feature, all are alike

    def span(self, category: int, size: int) -> Span:
        """Over all `size` features: one that this field does not see runs from 0 to 1."""
        if category not in self._spans:
            low, high = [0.0] * size, [1.0] * size
            for position, *ends in zip(self._kept, *self._categories.span(category), strict=False):
                low[position], high[position] = ends
            self._spans[category] = Span(tuple(low), tuple(high))
        return self._spans[category]

    def fit_levels(self, weights: Floats, residuals: Floats, prior: float) -> Floats:
        """Take up what the fine categories' levels leave unexplained, and return the change for each of them.

        A level is held toward 0 with the weight of `prior` steps.
        """
        change, _ = _fit(self.levels, self.parents, weights, residuals, prior)
        return change.take(self.parents)

    def fit_edges(self, weights: Floats, residuals: Floats, prior: float) -> Floats:
        """Likewise for the fine rules' edges."""
        shape = self.edges.shape
        if self._rules is None:
            self._rules = (self.parents[:, None] * shape[1] + np.arange(shape[1])).ravel()
        change, weight = _fit(self.edges.reshape(-1), self._rules, weights.ravel(), residuals.ravel(), prior)
        self.weights = weight.reshape(shape)
        return change.take(self._rules).reshape(weights.shape)

    def state(self) -> State:
        arrays = {"parents": self.parents, "levels": self.levels, "edges": self.edges, "weights": self.weights}
        described = {"on": [self._vigilance, *self._kept], "categories": self._categories.state()}
        return described | {name: array.copy() for name, array in arrays.items()}

    def load(self, states: Sequence[State], fine: Categories, features: Arrangement, actions: Arrangement) -> None:
        """Fill an empty field from the saved one that saw the same features at the same vigilance.

        If there is none, the fine categories are placed anew, and the next replays find the levels and the edges.
        """
        on = repr([self._vigilance, *(features.positions[each] for each in self._kept)])
        state = next((each for each in states if repr(saved(each, "on")) == on), None)
        if state is None:
            for category in range(len(fine)):
                self.adopt(category, fine.span(category).centre)
            return
        self._categories.load(saved(state, "categories"))
        size = len(self._categories)
        self.parents = saved_array(state, "parents", (len(fine),), 0, size - 1, np.int64)
        self.levels = saved_array(state, "levels", (size,), -LARGEST_VALUE, LARGEST_VALUE)
        edges = saved_array(state, "edges", (size, actions.saved), -LARGEST_VALUE, LARGEST_VALUE)
        self.edges = np.ascontiguousarray(actions.apply(edges))  # so that `fit_edges` can flatten it without a copy
        self.weights = actions.apply(saved_array(state, "weights", (size, actions.saved), 0))


def _fit(
    values: Floats, groups: NDArray[np.int64], weights: Floats, residuals: Floats, prior: float
) -> tuple[Floats, Floats]:
    """Move each group's value, in place, by its residuals. Returns the changes, and the groups' weights."""
    weight: Floats = np.bincount(groups, weights, len(values))  # type: ignore[assignment]
    change: Floats = (np.bincount(groups, residuals, len(values)) - prior * values) / (weight + prior)
    values += change
    return change, weight


def longer(array: NDArray[Any]) -> NDArray[Any]:
    """With one more row, of zeros."""
    return np.concatenate([array, np.zeros((1, *array.shape[1:]), array.dtype)])
