"""The values of the fine and the coarse rules, and how one replay of the stored steps renews them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.checks import LARGEST_COUNT, Floats, State, number, saved, saved_array
from memory.names import Arrangement
from memory.procedural.steps import Step, StoredSteps

LEVEL_PRIOR = 1.0  # in steps: how firmly a state's level is held to its coarse category's
EDGE_PRIOR = 1.0  # likewise, a coarse rule's edge to none
_LARGEST_VALUE = 1e150


class RuleTable:
    """One row a category and one column an action.

    A rule's value is its state's level, plus the action's edge over that level. The edge is the mean over the rule's
    own steps and `borrow` more, which have the coarse rule's edge. Each later step of a rule takes the share `rate`
    from the weight of its earlier ones.
    """

    def __init__(self, actions: int, rate: float, borrow: float) -> None:
        self._actions, self._borrow = actions, borrow
        self._log_keep = math.log1p(-min(max(rate, 1e-12), 1 - 1e-12))
        self.values: Floats = np.zeros((0, actions))
        self.visits = np.zeros((0, actions), np.int64)
        self.began = np.zeros((0, actions), np.int64)  # for listing the rules in the order in which they arose
        self._settled: Floats = np.zeros((0, actions))  # the mean target of the steps that are no longer stored
        self._levels: Floats = np.zeros(0)  # of the coarse categories
        self._edges: Floats = np.zeros((0, actions))
        self._coarse_weights: Floats = np.zeros((0, actions))
        self._spread = 0.0  # the standard deviation of a target about its rule's value

    def begin(self, category: int, parent: int, like: int | None) -> None:
        """Give a new category its coarse category's values, or what the category `like` knows."""
        if parent == len(self._levels):
            self._levels, self._edges, self._coarse_weights = map(
                _longer, (self._levels, self._edges, self._coarse_weights)
            )
        if category == len(self.values):
            self.values, self.visits, self.began, self._settled = map(
                _longer, (self.values, self.visits, self.began, self._settled)
            )
        if like is None:
            self.values[category], self.visits[category], self._settled[category] = self.coarse_values(parent), 0, 0
        else:
            self.values[category] = self._settled[category] = self.values[like]
            self.visits[category] = np.minimum(self.visits[like], max(self._borrow, 1))
            self.began[category] = self.began[like]

    def coarse_values(self, category: int) -> Floats:
        values: Floats = self._levels[category] + self._edges[category]
        return values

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
            self._settled[rule] += (target - self._settled[rule]) / self._weight(step.visit)

    def errors(self, fine: int | None, coarse: int | None) -> list[float]:
        """The standard error of each action's value."""
        none = [0] * self._actions
        own = none if fine is None else self.visits[fine].tolist()
        shared = none if coarse is None else self._coarse_weights[coarse].tolist()
        errors = []
        for weight, coarse_weight in zip(map(self._weight, own), shared, strict=True):
            total, borrowed = weight + self._borrow + 1, self._borrow + 1
            errors.append(self._spread * math.sqrt(1 / total + (borrowed / total) ** 2 / (coarse_weight + 1)))
        return errors

    def _weight(self, visits: int) -> float:
        """Of so many steps of one rule together."""
        return math.expm1(visits * self._log_keep) / math.expm1(self._log_keep)

    def replay(self, steps: StoredSteps, parents: NDArray[np.intp]) -> None:
        """One sweep of Q-iteration."""
        weights, sums = self._evidence(steps)
        coarse_count, ones = len(self._levels), np.ones(self._actions)
        coarse_rules = (parents[:, None] * self._actions + np.arange(self._actions)).ravel()

        def by_coarse_rule(amounts: Floats) -> Floats:
            return np.bincount(coarse_rules, amounts.ravel(), self._edges.size).reshape(self._edges.shape)  # type: ignore[return-value]

        # The levels are taken net of the last sweep's edges, so they do not depend on which actions were tried.
        state_weights, state_sums = weights.dot(ones), (sums - weights * self._edges.take(parents, axis=0)).dot(ones)
        self._coarse_weights = by_coarse_rule(weights)
        self._levels = np.bincount(parents, state_sums, coarse_count) / (self._coarse_weights.dot(ones) + LEVEL_PRIOR)
        levels = ((state_sums + LEVEL_PRIOR * self._levels[parents]) / (state_weights + LEVEL_PRIOR))[:, None]
        residuals = sums - weights * levels
        self._edges = by_coarse_rule(residuals) / (self._coarse_weights + EDGE_PRIOR)
        borrowed = self._borrow * self._edges.take(parents, axis=0)
        self.values = levels + (residuals + borrowed) / np.maximum(weights + self._borrow, 1)

    def _evidence(self, steps: StoredSteps) -> tuple[Floats, Floats]:
        """Each rule's weight and its weighted sum of targets. Also measures their spread."""
        shape, size = self.values.shape, self.values.size
        rules, visit, targets = (
            steps["category"] * self._actions + steps["action"],
            steps["visit"],
            steps.targets(self.values),
        )
        each = np.exp((self.visits.take(rules) - visit) * self._log_keep) * (visit > 0)
        stored, sums = (np.bincount(rules, amounts, size).reshape(shape) for amounts in (each, each * targets))
        misses = targets - self.values.take(rules)
        self._spread = math.sqrt(misses.dot(misses) / len(misses))
        weights = np.expm1(self.visits * self._log_keep) / math.expm1(self._log_keep)
        return weights, sums + (weights - stored) * self._settled

    def state(self) -> State:
        fine = {"values": self.values, "visits": self.visits, "began": self.began, "settled": self._settled}
        coarse = {"levels": self._levels, "edges": self._edges, "coarse_weights": self._coarse_weights}
        return {name: array.copy() for name, array in (fine | coarse).items()} | {"spread": self._spread}

    def load(self, state: State, rows: tuple[int, int], actions: Arrangement, *, same_coarse: bool) -> None:
        """Fill an empty table with so many fine and coarse rows. New coarse rules wait for the next replay."""

        def read(name: str, count: int, low: float = -_LARGEST_VALUE, dtype: Any = np.float64) -> NDArray[Any]:
            high = LARGEST_COUNT if dtype is np.int64 else _LARGEST_VALUE
            return actions.apply(saved_array(state, name, (count, actions.saved), low, high, dtype))

        fine, coarse = rows
        self.values, self._settled = read("values", fine), read("settled", fine)
        self.visits, self.began = read("visits", fine, 0, np.int64), read("began", fine, 0, np.int64)
        self._spread = number("the saved spread", saved(state, "spread"), 0, _LARGEST_VALUE)
        if same_coarse:
            self._levels = saved_array(state, "levels", (coarse,), -_LARGEST_VALUE, _LARGEST_VALUE)
            self._edges, self._coarse_weights = read("edges", coarse), read("coarse_weights", coarse, 0)
        else:
            self._levels = np.zeros(coarse)
            self._edges, self._coarse_weights = np.zeros((coarse, self._actions)), np.zeros((coarse, self._actions))


def _longer(array: NDArray[Any]) -> NDArray[Any]:
    """With one more row, of zeros."""
    return np.concatenate([array, np.zeros((1, *array.shape[1:]), array.dtype)])
