"""This module checks events, which are one number for each field, and packs them into bytes."""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats, number

Event = tuple[float, ...]
"""An `Event` of an episodic memory is one number for each of the memory's fields, in order."""
CueEvent = Sequence[float | None]
"""A `CueEvent` is an event in which None stands for any value."""

_MINUS_ZERO = struct.pack("d", -0.0)


class EventFormat:
    """An `EventFormat` checks events that have the given fields, and packs them into bytes."""

    def __init__(self, fields: Sequence[str]) -> None:
        self.fields = tuple(fields)
        if isinstance(fields, str) or not self.fields or len(set(self.fields)) < len(self.fields):
            raise ValueError(f"an event needs a list of distinct field names, not {fields!r}")
        self._format = f"{len(self.fields)}d"
        self.size = struct.calcsize(self._format)  # the bytes in one packed event

    def pack(self, event: Sequence[float]) -> bytes:
        """Return an event as bytes, which are equal for equal events, or raise ValueError with the cause."""
        try:
            values = tuple(event)
            packed = struct.pack(self._format, *values)
            if math.isfinite(math.fsum(values)):
                return (np.frombuffer(packed) + 0.0).tobytes() if _MINUS_ZERO in packed else packed
        except (TypeError, ValueError, OverflowError, struct.error):
            pass
        if hasattr(event, "__len__") and len(event) == len(self.fields):
            for field, value in zip(self.fields, event, strict=True):
                number(f"the event's {field!r}", value)
        raise ValueError(f"an event is one number for each of {self.fields}, not {event!r}")

    def given(self, event: CueEvent) -> dict[int, float]:
        """Check an event of a cue, and return the values that it gives, by the positions of their fields."""
        values = self.read(self.pack([0.0 if value is None else value for value in event]))
        return {k: values[k] for k, value in enumerate(event) if value is not None}

    def unpack(self, packed: bytes) -> Iterator[Event]:
        """Return an iterator over the events that are packed end to end in some bytes."""
        return struct.iter_unpack(self._format, packed)

    def read(self, packed: bytes, index: int = 0) -> Event:
        """Return the event at `index` among some packed events."""
        return struct.unpack_from(self._format, packed, index * self.size)

    def table(self, packed: bytes) -> Floats:
        """Return a read-only view of packed events, with a row for each event."""
        return np.frombuffer(packed).reshape(-1, len(self.fields))


def nodes_of(tables: Iterable[Floats]) -> tuple[NDArray[np.int64], Floats]:
    """Number the distinct events in some tables, in order of first appearance. Each number is called a node.

    Return the node of every row, and the values of the distinct events end to end.
    """
    nodes: dict[bytes, int] = {}
    rows = (np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel() for table in tables)
    sequence = [nodes.setdefault(event, len(nodes)) for each in rows for event in each.tolist()]
    return np.array(sequence, np.int64), np.frombuffer(bytearray().join(nodes))
