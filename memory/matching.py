"""How well stored events match one event of a cue: eq. 3, with each field as a complement-coded channel."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.art import MATCH_TOLERANCE
from memory.checks import Floats, number
from memory.events import Event, EventLayer
from memory.fields import Between, Field, Near, Value
from memory.tape import Tape


class Matcher:
    """Compares cues with the events of one memory."""

    def __init__(self, fields: Sequence[Field], absent: float | None, events: EventLayer, tape: Tape) -> None:
        self.events, self.tape = events, tape
        self._fields = fields
        self._positions = {field.name: k for k, field in enumerate(fields)}
        self._absent = [absent if field.optional else None for field in fields]

    def overall(self, given: Mapping[int, float]) -> Floats:
        """For each position of the tape, the mean match of the given values.

        It is 0 everywhere if a value is impossible: further from all that is stored than its field's scale, and 1.
        """
        columns, (lows, highs) = self.events.columns, self.tape.range
        total, loss = np.zeros(columns.shape[1] + 1), np.empty(columns.shape[1])  # a gap reads the last of `total`
        for k, value in given.items():
            scale, absent = self._scale(k), self._absent[k]
            if value == absent:
                total[:-1] += columns[k] != absent
                continue
            if max(lows[k] - value, value - highs[k]) > max(scale, 1):
                return np.zeros(len(self.tape.nodes))
            np.abs(np.subtract(columns[k], value, out=loss), out=loss)
            loss *= 1 / scale
            if absent is not None:
                np.maximum(loss, columns[k] == absent, out=loss)
            total[:-1] += np.minimum(loss, 1, out=loss)
        matches = 1 - total / max(len(given), 1)
        matches[-1] = 0
        return matches[self.tape.nodes]

    def resonant(self, cue: Mapping[str, Any], vigilance: float) -> tuple[NDArray[np.intp], Floats]:
        """The positions of the tape that pass vigilance in every named field, in order, and their mean matches."""
        tests = [self._test(name, wanted, vigilance) for name, wanted in cue.items()]
        columns = self.events.columns
        passing = np.ones(columns.shape[1] + 1, bool)
        passing[-1] = False  # a gap reads this one
        for k, low, high, _ in tests:
            column = columns[k]
            passing[:-1] &= column == low if low == high else (column >= low) & (column <= high)
            if (absent := self._absent[k]) is not None and low < high and low <= absent <= high:
                passing[:-1] &= column != absent
        positions = passing.take(self.tape.nodes).nonzero()[0]
        nodes, loss = self.tape.nodes[positions], np.zeros(len(positions))
        for k, _, _, centre in tests:
            if centre is not None and len(nodes):
                loss += np.minimum(np.abs(columns[k].take(nodes) - centre) / self._scale(k), 1)
        return positions, 1 - loss / len(tests)

    def _test(self, name: str, wanted: Any, vigilance: float) -> tuple[int, float, float, float | None]:
        """A field's position, the least and the greatest value that pass, and the best if they differ in worth."""
        if name not in self._positions:
            raise ValueError(f"an event has no field {name!r}; it has {', '.join(self._positions)}")
        k, what = self._positions[name], f"the cue's {name!r}"
        if isinstance(wanted, Between):
            low, high = (end if end in (-math.inf, math.inf) else number(what, end) for end in wanted)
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
        if (scale := self._fields[k].scale) or not self.tape.episodes:
            return scale or 1.0
        lows, highs = self.tape.range
        return highs[k] - lows[k] or 1.0

    def named(self, event: Event) -> dict[str, Value]:
        """An event by its fields' names, with words for the numbers that have them, and None for what is absent."""
        return {
            field.name: None if value == absent else field.words.name(value) if field.words else _plain(value)
            for field, absent, value in zip(self._fields, self._absent, event, strict=True)
        }


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value
