"""States sorted into categories by fusion ART at two vigilances. Each fine category lies under a coarse one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART, Span
from memory.channels import Channel, Fields, Vector
from memory.checks import State, saved, saved_array
from memory.forgetting import Forgetting
from memory.names import Arrangement

_MOST_REMEMBERED = 1024

Point = tuple[float, ...]


class Found(NamedTuple):
    """The categories that a state falls in."""

    fine: int | None
    coarse: int | None


class StateCategories:
    """The fine field sees every feature; the coarse field sees those at the positions in `kept`."""

    def __init__(self, channel: Channel, kept: Sequence[int], coarse_vigilance: float, forgetting: Forgetting) -> None:
        self._fields, self._kept = Fields([channel]), list(kept)
        self._fine = FusionART([channel], forgetting)
        self._coarse = FusionART([replace(channel, size=len(kept), rho=coarse_vigilance)], forgetting)
        self.parents: list[int] = []  # each fine category's coarse one
        self._restored = False  # only then can a category be wider than vigilance allows
        # Both hold until some category's weights change, which soon stops if the features take few values.
        self._found: dict[Point, Found] = {}
        self._covered: dict[Point, int] = {}  # the states that their fine category has learned

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def coarse_count(self) -> int:
        return len(self._coarse)

    def checked(self, state: Vector) -> Point:
        """The state in the form that the other methods take."""
        try:
            if (point := tuple(state)) in self._found:
                return point
        except TypeError:
            pass  # refused below, with the cause
        return tuple(self._fields.code(0, state)[: self._fields.channels[0].size])

    def find(self, point: Point) -> Found:
        """Never learns. A category wider than vigilance allows, as after a feature was added, holds for its states."""
        if (found := self._found.get(point)) is None:
            fine = _winner(self._fine, point)
            found = Found(fine, _winner(self._coarse, self._narrowed(point)) if fine is None else self.parents[fine])
            if len(self._found) >= _MOST_REMEMBERED:
                self._found.clear()
            self._found[point] = found
        return found

    def learn(self, point: Point, reward: float = 0.0) -> tuple[int, bool]:
        """The fine category that takes the state, and whether it is new. A new one may have an old one's number."""
        if (category := self._covered.get(point)) is not None:
            self._fine.reinforce(category, reward)
            return category, False
        before = self._fine.changes
        category = self._fine.learn([point], reward=reward)
        if new := self._fine.visits(category) == 1:
            self.parents[category : category + 1] = [self._learn_coarsely(point)]
        if self._fine.changes != before or len(self._covered) >= _MOST_REMEMBERED:
            self._found.clear()
            self._covered.clear()
        self._covered[point], self._found[point] = category, Found(category, self.parents[category])
        return category, new

    def too_wide(self, point: Point) -> int | None:
        """The category that holds for a state, if it is too wide to learn it."""
        if not self._restored or point in self._covered or len(self._fine.resonant([point])[0]):
            return None
        return self.find(point).fine

    def fine_span(self, category: int) -> Span:
        return self._fine.read(category)["state"]

    def coarse_span(self, category: int) -> Span:
        """Over all the features: one that the coarse field does not see runs from 0 to 1."""
        size = self._fields.channels[0].size
        low, high = [0.0] * size, [1.0] * size
        for position, *ends in zip(self._kept, *self._coarse.read(category)["state"], strict=True):
            low[position], high[position] = ends
        return Span(tuple(low), tuple(high))

    def _narrowed(self, point: Point) -> list[float]:
        return [point[position] for position in self._kept]

    def _learn_coarsely(self, point: Point) -> int:
        """A full coarse field widens its nearest category, since fine ones may depend on any of them."""
        full = len(self._coarse) == self._coarse.confidence.forgetting.capacity
        return self._coarse.learn([self._narrowed(point)], rho=[0] if full else None)

    def state(self) -> State:
        return {
            "fine": self._fine.state(),
            "coarse": self._coarse.state(),
            "coarse_on": self._coarse_on(self._kept),
            "parents": np.array(self.parents, np.int64),
        }

    def _coarse_on(self, positions: Sequence[int | None]) -> list[object]:
        return [float(self._coarse.channels[0].rho), *positions]

    def load(self, state: State, features: Arrangement) -> bool:
        """Fill new fields from a saved state. False if the coarse one was saved otherwise, and has been made anew."""
        self._fine.restore(saved(state, "fine"), [features])
        self._restored = len(self._fine) > 0
        if repr(state.get("coarse_on")) != repr(self._coarse_on([features.positions[each] for each in self._kept])):
            self.parents = [self._learn_coarsely(self.fine_span(each).centre) for each in range(len(self._fine))]
            return False
        self._coarse.restore(saved(state, "coarse"))
        self.parents = saved_array(state, "parents", (len(self._fine),), 0, len(self._coarse) - 1, np.int64).tolist()
        return True


def _winner(art: FusionART, point: Sequence[float]) -> int | None:
    """The best of the categories that pass vigilance or, if none does, of those that contain the point."""
    passing, choices = art.resonant([point])
    if not len(passing) and art.channels[0].complement:
        inside = (art.weights(0) <= np.add([*point, *np.subtract(1, point)], MATCH_TOLERANCE)).all(axis=1)
        passing = np.flatnonzero(inside)
        choices = art.resonant([point], rho=[0])[1][passing]
    return passing.item(choices.argmax()) if len(passing) else None
