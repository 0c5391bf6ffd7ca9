"""States sorted into categories by fusion ART, with a short cut for states that have been seen before."""

from collections.abc import Sequence

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART, Span
from memory.channels import Channel, Fields, Vector
from memory.checks import State
from memory.forgetting import Forgetting
from memory.names import Arrangement

_MOST_REMEMBERED = 1024

Point = tuple[float, ...]


class Categories:
    """One category field over one channel."""

    def __init__(self, channel: Channel, forgetting: Forgetting) -> None:
        self._channel, self._fields, self._art = channel, Fields([channel]), FusionART([channel], forgetting)
        self._has_wide = False  # whether a category may be wider than vigilance allows
        # These hold until some category's weights change, which soon stops if the features take few values.
        self._found: dict[Point, int | None] = {}
        self._covered: dict[Point, int] = {}  # the states that their category has learned
        self._spans: dict[int, Span] = {}

    def __len__(self) -> int:
        return len(self._art)

    def checked(self, state: Vector) -> Point:
        """The state in the form that the other methods take."""
        try:
            if (point := tuple(state)) in self._found:
                return point
        except TypeError:
            pass  # refused below, with the cause
        return tuple(self._fields.code(0, state)[: self._channel.size])

    def find(self, point: Point) -> int | None:
        """The best category that passes vigilance or, if none does, that contains the state. Never learns."""
        if point not in self._found:
            if len(self._found) >= _MOST_REMEMBERED:
                self._found.clear()
            passing = self._art.winner([point])
            self._found[point] = self._container(point) if passing is None else passing
        return self._found[point]

    def too_wide(self, point: Point) -> int | None:
        """The category that holds for a state, if it is too wide to learn it, as after a feature was added."""
        if not self._has_wide or point in self._covered or (container := self._container(point)) is None:
            return None
        return container if self._art.winner([point]) is None else None

    def _container(self, point: Point) -> int | None:
        if not self._has_wide:
            return None
        weights = self._art.weights(0)
        inside = (weights <= np.add(self._fields.code(0, point), MATCH_TOLERANCE)).all(axis=1)
        return int(np.where(inside, weights.sum(axis=1), -1).argmax()) if inside.any() else None  # eq. 1 and 2

    def learn(self, point: Point, reward: float = 0.0, *, forget: bool = True) -> tuple[int, bool]:
        """The category that takes the state, and whether it is new.

        In a full field a new one has an old one's number; or, without `forget`, the nearest category widens.
        """
        art = self._art
        if (category := self._covered.get(point)) is not None:
            art.reinforce(category, reward)
            return category, False
        before, widen = art.changes, not forget and len(art) == art.confidence.forgetting.capacity
        category = art.learn([point], rho=[0] if widen and art.winner([point]) is None else None, reward=reward)
        if art.changes != before or len(self._covered) >= _MOST_REMEMBERED:
            self._found, self._covered, self._spans = {}, {}, {}
        if widen:
            self._has_wide = True
        else:
            self._covered[point] = self._found[point] = category
        return category, art.visits(category) == 1

    def span(self, category: int) -> Span:
        if category not in self._spans:
            self._spans[category] = self._art.read(category)["state"]
        return self._spans[category]

    def state(self) -> State:
        return self._art.state()

    def load(self, state: State, features: Sequence[Arrangement] = ()) -> None:
        """Fill an empty field."""
        self._art.restore(state, features)
        channel, norms = self._channel, self._art.weights(0).sum(axis=1)
        self._has_wide = channel.complement and bool((norms < channel.size * (channel.rho - MATCH_TOLERANCE)).any())
