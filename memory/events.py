"""The event layer of episodic memory (F2). It learns at vigilance 1, so that each event is played back exactly."""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats, number

Event = tuple[float, ...]
CueEvent = Sequence[float | None]
"""An event in which None stands for any value."""


class EventLayer:
    """Checks events, packs them into bytes, and tells which are the same."""

    def __init__(self, fields: Sequence[str]) -> None:
        self.fields = tuple(fields)
        if isinstance(fields, str) or not self.fields or len(set(self.fields)) < len(self.fields):
            raise ValueError(f"an event needs a list of distinct field names, not {fields!r}")
        self._format = f"{len(self.fields)}d"
        self.size = struct.calcsize(self._format)  # of a packed event

    def checked(self, event: Sequence[float]) -> Event:
        """The event as it will be played back."""
        try:
            values = struct.unpack(self._format, struct.pack(self._format, *event))
            if math.isfinite(sum(values)):
                return values
        except (TypeError, ValueError, OverflowError, struct.error):
            pass
        if hasattr(event, "__len__") and len(event) == len(self.fields):
            for field, value in zip(self.fields, event, strict=True):
                number(f"the event's {field!r}", value)
        raise ValueError(f"an event is one number for each of {self.fields}, not {event!r}")

    def given(self, event: CueEvent) -> dict[int, float]:
        """The checked values of a cue's event, by the positions of their fields."""
        values = self.checked([0.0 if value is None else value for value in event])
        return {k: values[k] for k, value in enumerate(event) if value is not None}

    def pack(self, events: Iterable[Event]) -> bytes:
        """Checked events end to end. Equal events give equal bytes, since adding 0 turns -0.0 into 0.0."""
        return (self.table(b"".join([struct.pack(self._format, *event) for event in events])) + 0.0).tobytes()

    def unpack(self, packed: bytes) -> Iterator[Event]:
        return struct.iter_unpack(self._format, packed)

    def read(self, packed: bytes, index: int) -> Event:
        """One of some packed events."""
        return struct.unpack_from(self._format, packed, range(0, len(packed), self.size)[index])

    def table(self, packed: bytes) -> Floats:
        """A read-only view with one row an event."""
        return np.frombuffer(packed).reshape(-1, len(self.fields))


def nodes_of(table: Floats) -> NDArray[np.int64]:
    """The node of each row of events. Equal events share one, and nodes are numbered as they appear."""
    rows = np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel().tolist()
    nodes: dict[bytes, int] = {}
    return np.array([nodes.setdefault(row, len(nodes)) for row in rows], np.int64)
