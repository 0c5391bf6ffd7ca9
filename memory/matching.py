"""This module measures how well stored events match one event of a cue, by eq. 3 with one channel for each field."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.art import MATCH_TOLERANCE
from memory.checks import Floats, number
from memory.episode_table import EpisodeTable
from memory.event_layer import EventLayer
from memory.events import Event, EventFormat
from memory.fields import Between, Field, Near, Value

_FEW = 16  # once only one event in this many is left, it pays to pick those out before the next test
_FIRST = 4  # equality in this many fields leaves few events, whose other fields are then compared at once

Test = tuple[int, float, float, float | None]
"""A test holds a field's position, the least and greatest values that pass, and the best value if there is one."""


class Matcher:
    """A `Matcher` compares cues with the stored events of one memory.

    A position is an index into its `EpisodeTable`.
    """

    def __init__(
        self,
        fields: Sequence[Field],
        absent: float | None,
        events: EventFormat,
        layer: EventLayer,
        stored: EpisodeTable,
    ) -> None:
        self.events, self._layer, self.stored = events, layer, stored
        self._fields = fields
        self._positions = {field.name: k for k, field in enumerate(fields)}
        self._absent = [absent if field.optional else None for field in fields]

    def overall(self, given: Mapping[int, float]) -> Floats:
        """Return the mean match of the given values with the event at each position.

        The result is 0 everywhere if a value is impossible, which means that it lies outside the stored range by more
        than both its field's scale and 1.
        """
        stored = self.stored
        total, loss = np.zeros(len(stored)), np.empty(len(stored))
        for k, value in given.items():
            column, scale, absent = stored.columns[k], self._scale(k), self._absent[k]
            if value == absent:
                total += column != absent
                continue
            low, high = stored.range(k)
            if max(low - value, value - high) > max(scale, 1):
                return np.zeros(len(stored))
            np.abs(np.subtract(column, value, out=loss), out=loss)
            loss *= 1 / scale
            if absent is not None:
                np.maximum(loss, column == absent, out=loss)
            total += np.minimum(loss, 1, out=loss)
        return (1 - total / max(len(given), 1)) * stored.held

    def equal(self, given: Mapping[int, float]) -> NDArray[np.intp]:
        """Return the positions, in order, of the events that have these values as the event layer reads them out."""
        given = self._layer.recognise(given)
        fields, values = list(given), list(given.values())
        likely = self._passing((k, given[k], given[k], None) for k in fields[:_FIRST])
        return likely.compress((self.stored.at(likely)[1].T[:, fields] == values).all(axis=1))

    def resonant(self, cue: Mapping[str, Any], vigilance: float) -> tuple[NDArray[np.intp], Floats]:
        """Return the positions, in order, of the events that pass vigilance in every named field, and their matches."""
        tests = [self._test(name, wanted, vigilance) for name, wanted in cue.items()]
        graded = [test for test in tests if test[3] is not None]  # these are likely to be the strictest
        positions = self._passing(graded + [test for test in tests if test[3] is None])
        columns, loss = self.stored.columns, np.zeros(len(positions))
        for k, _, _, centre in graded if len(positions) else ():
            loss += np.minimum(abs(columns[k].take(positions) - centre) / self._scale(k), 1.0)
        return positions, 1.0 - loss / len(tests)

    def _passing(self, tests: Iterable[Test]) -> NDArray[np.intp]:
        columns, passing = self.stored.columns, self.stored.held.copy()
        few: NDArray[np.intp] | None = None
        for k, low, high, _ in tests:
            if few is None and _FEW * np.count_nonzero(passing) < len(passing):
                few = passing.nonzero()[0]
                if not len(few):
                    return few
                passing = passing.take(few)
            values = columns[k] if few is None else columns[k].take(few)
            if low == high:
                passing &= values == low
                continue
            if low > -math.inf:
                passing &= values >= low
            if high < math.inf:
                passing &= values <= high
            if (absent := self._absent[k]) is not None and low <= absent <= high:
                passing &= values != absent
        return passing.nonzero()[0] if few is None else few[passing]

    def _test(self, name: str, wanted: Any, vigilance: float) -> Test:
        if name not in self._positions:
            raise ValueError(f"an event has no field {name!r}; it has {', '.join(self._positions)}")
        k, what = self._positions[name], f"the cue's {name!r}"
        if isinstance(wanted, Between):
            low, high = _end(what, wanted.low), _end(what, wanted.high)
            if low > high:
                raise ValueError(f"{what} must give the lower end first, not {wanted}")
            return k, low, high, None
        if isinstance(wanted, Near):
            value, within = number(what, wanted.value), number(f"the tolerance of {what}", wanted.within, 0)
            return k, value - within, value + within, value
        if wanted is None:
            exact = self._absent[k]
        elif words := self._fields[k].words:
            exact = words.find(wanted)
        else:
            value = number(what, wanted)
            within = (1 - vigilance + MATCH_TOLERANCE) * self._scale(k)
            return k, value - within, value + within, value
        return (k, math.inf, -math.inf, None) if exact is None else (k, exact, exact, None)

    def _scale(self, k: int) -> float:
        if scale := self._fields[k].scale:
            return scale
        low, high = self.stored.range(k)
        return high - low or 1.0

    def named(self, event: Event) -> dict[str, Value]:
        """Return an event by field name, with words for the numbers that have them and None for absent values."""
        return {
            field.name: None if value == absent else field.words.name(value) if field.words else _plain(value)
            for field, absent, value in zip(self._fields, self._absent, event, strict=True)
        }


def _end(what: str, end: float) -> float:
    return end if end in (-math.inf, math.inf) else number(what, end)


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value
