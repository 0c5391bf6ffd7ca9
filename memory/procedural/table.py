"""The values of the fine rules, and how one replay of the stored steps renews them."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.checks import LARGEST_COUNT, Floats, State, number, saved, saved_array, whole
from memory.names import Arrangement
from memory.procedural.categories import Point
from memory.procedural.coarse import LARGEST_VALUE, CoarseField, longer
from memory.procedural.steps import Step, StoredSteps

_LEAST_BORROWED = 1e-6  # so that a rule with no steps has a value


class RuleTable:
    """One row a fine category and one column an action.

    A rule's value is its state's level, plus the action's edge over that level. Each is a mean over its own steps
    and `borrow` more, which have the sum of the coarse rules' levels or edges; those are held toward 0 in the same
    way. Each later step of a rule takes the share `rate` from the weight of its earlier ones.
    """

    def __init__(self, fields: Sequence[CoarseField], actions: int, rate: float, borrow: float) -> None:
        self.fields, self._actions, self._borrow = fields, actions, borrow
        self._log_keep = math.log1p(-min(max(rate, 1e-12), 1 - 1e-12))
        self._one_step = math.expm1(self._log_keep)
        self._ones = np.ones(actions)
        self._over: dict[int, list[tuple[CoarseField, int]]] = {}  # by fine category
        self.values: Floats = np.zeros((0, actions))
        self.visits = np.zeros((0, actions), np.int64)
        self.began = np.zeros((0, actions), np.int64)  # for listing the rules in the order in which they arose
        self._settled: Floats = np.zeros((0, actions))  # the mean target of the steps that are no longer stored
        self._spread = 0.0  # the standard deviation of a target about its rule's value
        self._replays = 0

    def begin(self, category: int, point: Point, like: int | None) -> None:
        """Give a new category the values of its coarse rules, or what the category `like` knows."""
        for field in self.fields:
            field.adopt(category, point)
        self._over.pop(category, None)
        if category == len(self.values):
            arrays = self.values, self.visits, self.began, self._settled
            self.values, self.visits, self.began, self._settled = map(longer, arrays)
        if like is None:
            self.values[category] = self.coarse_values(point, category)
            self.visits[category] = self._settled[category] = 0
        else:
            self.values[category] = self._settled[category] = self.values[like]
            self.visits[category] = np.minimum(self.visits[like], max(self._borrow, 1))
            self.began[category] = self.began[like]

    def over(self, point: Point, category: int | None) -> list[tuple[CoarseField, int]]:
        """The coarse categories of a state, which is in that fine category or in none."""
        if category in self._over:
            return self._over[category]
        over = [(field, parent) for field in self.fields if (parent := field.find(point, category)) is not None]
        if category is not None:
            self._over[category] = over
        return over

    def coarse_values(self, point: Point, category: int | None) -> Floats:
        parts = [field.levels[parent] + field.edges[parent] for field, parent in self.over(point, category)]
        return sum(parts, np.zeros(self._actions))

    def count(self, category: int, action: int, clock: int) -> int:
        """Count a step, and return its number within its rule."""
        visit: int = self.visits.item(category, action) + 1
        self.visits[category, action] = visit
        if visit == 1:
            self.began[category, action] = clock
        return visit

    def settle(self, step: Step, target: float) -> None:
        """Take a step that leaves the store into its rule's running mean, for good."""
        if step.visit:
            rule = step.category, step.action
            mean = self._settled.item(rule)
            self._settled[rule] = mean + (target - mean) / self._weight(step.visit)

    def error(self, point: Point, category: int | None, action: int) -> float:
        """The standard error of a value. That of the borrowed part goes by the least tried coarse rule."""
        least = min([field.weights.item(parent, action) for field, parent in self.over(point, category)] or [0])
        borrowed = self._borrow + 1
        total = self._weight(0 if category is None else self.visits.item(category, action)) + borrowed
        return self._spread * math.sqrt(1 / total + (borrowed / total) ** 2 / (least + 1))

    def _weight(self, visits: int) -> float:
        """Of so many steps of one rule together."""
        return math.expm1(visits * self._log_keep) / self._one_step

    def replay(self, steps: StoredSteps) -> None:
        """One sweep of Q-iteration. The coarse fields are fitted by turns, each to what the others leave."""
        targets = steps.targets(self.values)
        weights, sums = self._evidence(steps, targets)
        field, ones = self.fields[self._replays % len(self.fields)], self._ones
        self._replays += 1
        borrow = max(self._borrow, _LEAST_BORROWED)
        levels = reduce(np.add, [each.levels.take(each.parents) for each in self.fields])
        edges = reduce(np.add, [each.edges.take(each.parents, axis=0) for each in self.fields])
        # Net of the edges, a state's level does not depend on which actions were tried in it.
        by_edges = weights * edges
        state_weights, state_sums = weights.dot(ones), (sums - by_edges).dot(ones)
        levels += field.fit_levels(state_weights, state_sums - state_weights * levels, borrow)
        levels = ((state_sums + borrow * levels) / (state_weights + borrow))[:, None]
        residuals = sums - weights * levels
        edges += field.fit_edges(weights, residuals - by_edges, borrow)
        self.values = levels + (residuals + borrow * edges) / (weights + borrow)
        # A sum of coarse rules can pass every target, and replays could then raise it without end.
        if _largest(self.values) > (bound := _largest(targets)):
            bound = max(bound, _largest(self._settled))
            self.values = self.values.clip(-bound, bound)

    def _evidence(self, steps: StoredSteps, targets: Floats) -> tuple[Floats, Floats]:
        """Each rule's weight and its weighted sum of targets. Also measures their spread."""
        shape, size = self.values.shape, self.values.size
        rules, visit = steps["category"] * self._actions + steps["action"], steps["visit"]
        each = np.exp((self.visits.take(rules) - visit) * self._log_keep) * (visit > 0)
        stored = np.bincount(rules, each, size).reshape(shape)
        sums = np.bincount(rules, each * targets, size).reshape(shape)
        misses = targets - self.values.take(rules)
        self._spread = math.sqrt(misses.dot(misses) / len(misses))
        weights = np.expm1(self.visits * self._log_keep) / self._one_step
        return weights, sums + (weights - stored) * self._settled

    def state(self) -> State:
        arrays = {"values": self.values, "visits": self.visits, "began": self.began, "settled": self._settled}
        return {name: each.copy() for name, each in arrays.items()} | {"spread": self._spread, "replays": self._replays}

    def load(self, state: State, rows: int, actions: Arrangement) -> None:
        """Fill an empty table."""

        def read(name: str, low: float, high: float, dtype: type[np.generic]) -> NDArray[Any]:
            return actions.apply(saved_array(state, name, (rows, actions.saved), low, high, dtype))

        self.values, self._settled = (read(n, -LARGEST_VALUE, LARGEST_VALUE, np.float64) for n in ("values", "settled"))
        self.visits, self.began = (read(name, 0, LARGEST_COUNT, np.int64) for name in ("visits", "began"))
        self._spread = number("the saved spread", saved(state, "spread"), 0, LARGEST_VALUE)
        self._replays = whole("the saved number of replays", saved(state, "replays"))


def _largest(values: Floats) -> float:
    sizes = abs(values)
    return sizes.item(sizes.argmax())  # far quicker than max() on a small array
