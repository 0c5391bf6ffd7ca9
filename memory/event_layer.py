"""The event layer of episodic memory (F1 to F2, section III-B) sorts events into categories.

An episode is a series of codes, each of which stands for one category. Playback reads those categories out.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from memory.art import FusionART
from memory.channels import Channel
from memory.checks import Floats
from memory.events import EventFormat, nodes_of
from memory.fields import Field
from memory.forgetting import Forgetting

Ints = NDArray[np.int64]

REACH = 10_000  # a value may be at most this many times its field's scale from 0
_SPAN = 4 * REACH  # a channel's range in scales; values use its middle half, and an absent value is 0
_DECIMALS = 9  # read-outs are rounded to this many decimals of a scale, so a stored value comes back exactly
_FEW_UNUSED = 100  # this many unused categories are never worth removing


class Categories(NamedTuple):
    """`Categories` holds the event categories as boxes, and the category of each event of some episodes.

    Attributes:
        lowest: The lowest value of each field, with a row for each category.
        highest: The highest value of each field, with a row for each category.
        sequence: The number of each event's category, in the order of the events.
    """

    lowest: Floats
    highest: Floats
    sequence: Ints

    @property
    def centres(self) -> Floats:
        """Return the centre of each category's box, with a row for each category."""
        return self.lowest if self.lowest is self.highest else self.lowest + (self.highest - self.lowest) / 2

    def in_use(self) -> "Categories":
        """Return a copy without the categories that occur in no episode."""
        used, sequence = np.unique(self.sequence, return_inverse=True)
        return Categories(self.lowest[used], self.highest[used], sequence)


class EventLayer(Protocol):
    """An `EventLayer` sorts events into categories, and turns categories back into events."""

    def learn(self, packed: bytes) -> tuple[bytes, bool]:
        """Return the code of the category that takes a packed event, and whether an existing category has grown."""

    def read_out(self, codes: bytes) -> bytes:
        """Return the packed events that some codes stand for."""

    def recognise(self, cue: Mapping[int, float]) -> Mapping[int, float]:
        """Return the cue's fields as its winning category reads them out, or the cue itself if none resonates."""

    def is_wasteful(self, episodes: Iterable[bytes]) -> bool:
        """Return whether most of the layer's categories occur in none of these episodes."""

    def categories(self, episodes: Iterable[bytes]) -> Categories:
        """Return all the layer's categories, with these episodes' codes as numbers of categories."""

    def load(self, categories: Categories) -> list[bytes]:
        """Replace all the layer's categories, and return the code of each event in the sequence."""


class ExactEvents:
    """`ExactEvents` is the event layer at vigilance 1, where each category equals its event and never grows.

    An event can therefore be its own code, and no network is needed. A test checks that the results equal those of
    `EventNetwork` at that vigilance.
    """

    def __init__(self, events: EventFormat) -> None:
        self._events = events

    def learn(self, packed: bytes) -> tuple[bytes, bool]:
        return packed, False

    def read_out(self, codes: bytes) -> bytes:
        return codes

    def recognise(self, cue: Mapping[int, float]) -> Mapping[int, float]:
        return cue

    def is_wasteful(self, episodes: Iterable[bytes]) -> bool:
        return False

    def categories(self, episodes: Iterable[bytes]) -> Categories:
        sequence, values = nodes_of(map(self._events.table, episodes))
        table = values.reshape(-1, len(self._events.fields))
        return Categories(table, table, sequence)

    def load(self, categories: Categories) -> list[bytes]:
        codes = [event.tobytes() for event in categories.centres + 0.0]
        return [codes[category] for category in categories.sequence.tolist()]


class EventNetwork:
    """An `EventNetwork` is an event layer made of a fusion ART network, with a complement-coded channel for each field.

    A code is a category's number. A category is a box whose side in each field is at most 1 - `vigilance` times that
    field's scale, and it reads out as the box's centre. It never mixes an absent value with a present one, or two whole
    numbers in a field of scale 1.
    """

    def __init__(self, fields: Sequence[Field], absent: float | None, vigilance: float) -> None:
        if unscaled := [field.name for field in fields if field.scale is None]:
            raise ValueError(
                f"an event_vigilance below 1 needs a scale for each field, as in Field({unscaled[0]!r}, 10)"
            )
        self._names = [field.name for field in fields]
        self._scales = np.array([field.scale for field in fields], float)
        self._absent = np.array([absent if field.optional and absent is not None else math.nan for field in fields])
        self._rounding = 10.0 ** (_DECIMALS - np.ceil(np.log10(self._scales)))
        self._order = np.argsort(-self._scales, kind="stable")  # FusionART tests the first channel before the others
        # Eq. 3 measures a box against the channel's whole range, but `vigilance` is relative to one scale.
        rho = 1 - (1 - vigilance) / _SPAN
        self._channels = [Channel(1, rho=rho, name=self._names[k]) for k in self._order]
        self._clear()

    def _clear(self) -> None:
        # There is no limit, because categories are removed when their episodes have been forgotten.
        self.art = FusionART(self._channels, Forgetting(capacity=2**40))
        self._read_outs: list[bytes] = []  # by category

    def _inputs(self, values: Floats) -> Floats:
        """Convert an event, or rows of events, to inputs from 0 to 1 in the order of the channels."""
        inputs: Floats = np.where(values == self._absent, 0.0, 0.5 + values / (self._scales * _SPAN))
        return inputs[..., self._order]

    def _weights(self, categories: int | slice) -> Floats:
        return np.concatenate([self.art.weights(k)[categories] for k in range(len(self._channels))], axis=-1)

    def _boxes(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the lowest and the highest values that these weights, or rows of weights, stand for."""
        inputs = np.array([weights[..., ::2], 1 - weights[..., 1::2]])[..., self._order.argsort()]
        values = np.rint((inputs - 0.5) * _SPAN * self._scales * self._rounding) / self._rounding + 0.0
        lowest, highest = np.where(inputs < 0.125, self._absent, values)
        return lowest, highest

    def _check_reach(self, values: Floats) -> None:
        if len(beyond := np.argwhere((abs(values) > REACH * self._scales) & (values != self._absent))):
            raise ValueError(
                f"the event's {self._names[beyond[0, -1]]!r} is {values[tuple(beyond[0])]:g}, more than {REACH:,} "
                "times its field's scale; give the field a larger scale, or keep event_vigilance at 1"
            )

    def learn(self, packed: bytes) -> tuple[bytes, bool]:
        values, changes = np.frombuffer(packed), self.art.changes
        self._check_reach(values)
        category = self.art.learn(self._inputs(values)[:, None].tolist())  # eq. 1-4
        grown = self.art.changes != changes and category < len(self._read_outs)
        if self.art.changes != changes:
            lowest, highest = self._boxes(self._weights(category))
            self._read_outs[category : category + 1] = [(lowest + (highest - lowest) / 2).tobytes()]
        return np.int64(category).tobytes(), grown

    def read_out(self, codes: bytes) -> bytes:
        return b"".join([self._read_outs[category] for category in np.frombuffer(codes, np.int64).tolist()])

    def recognise(self, cue: Mapping[int, float]) -> Mapping[int, float]:
        values = np.array([cue.get(k, math.nan) for k in range(len(self._names))])
        inputs = [None if math.isnan(each) else [each] for each in self._inputs(values).clip(0, 1).tolist()]
        if not cue or (category := self.art.winner(inputs)) is None:
            return cue
        return {k: np.frombuffer(self._read_outs[category]).item(k) for k in cue}

    def is_wasteful(self, episodes: Iterable[bytes]) -> bool:
        used = np.count_nonzero(np.bincount(np.frombuffer(b"".join(episodes), np.int64)))
        return bool(len(self.art) > 2 * used + _FEW_UNUSED)

    def categories(self, episodes: Iterable[bytes]) -> Categories:
        return Categories(*self._boxes(self._weights(slice(None))), np.frombuffer(b"".join(episodes), np.int64))

    def load(self, categories: Categories) -> list[bytes]:
        self._check_reach(categories.lowest)
        self._check_reach(categories.highest)
        size = len(categories.lowest)
        weights = np.stack([self._inputs(categories.lowest), 1 - self._inputs(categories.highest)], axis=2)
        self._clear()
        confidence = {"clock": 0, "levels": np.zeros(size), "stamps": np.zeros(size)}
        filled = {"weights": weights.reshape(size, 2 * len(self._names)), "visits": np.ones(size, np.int64)}
        self.art.restore(self.art.state() | filled | {"confidence": confidence})
        self._read_outs = [event.tobytes() for event in categories.centres + 0.0]
        return [category.tobytes() for category in categories.sequence]
