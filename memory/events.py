"""The event layer of episodic memory (F2). At vigilance 1 only an equal event resonates, so the search is a hash."""

import math
import struct
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats, number

Event = tuple[float, ...]
CueEvent = Sequence[float | None]
"""An event in which None stands for any value."""


class EventLayer:
    """One node for each distinct event. A node lives as long as some episode holds it."""

    def __init__(self, fields: Sequence[str]) -> None:
        self.fields = tuple(fields)
        if isinstance(fields, str) or not self.fields or len(set(self.fields)) < len(self.fields):
            raise ValueError(f"an event needs a list of distinct field names, not {fields!r}")
        self._format = f"{len(self.fields)}d"  # packed, an event takes a third of a tuple's room
        self._nodes: dict[bytes, int] = {}
        self._packed: list[bytes] = []
        self._holders: list[int] = []
        self._free: list[int] = []

    def __len__(self) -> int:
        return len(self._nodes)

    def hold(self, event: Sequence[float]) -> int:
        """The event's node, recruited if the event is new. Every hold is undone by one release."""
        packed = self._pack(event)
        node = self._nodes.get(packed)
        if node is None:
            if self._free:
                node = self._free.pop()
                self._packed[node] = packed
            else:
                node = len(self._packed)
                self._packed.append(packed)
                self._holders.append(0)
            self._nodes[packed] = node
        self._holders[node] += 1
        return node

    def release(self, nodes: Iterable[int]) -> None:
        for node in nodes:
            self._holders[node] -= 1
            if not self._holders[node]:
                del self._nodes[self._packed[node]]
                self._free.append(node)

    def read(self, nodes: Iterable[int]) -> list[Event]:
        return [struct.unpack(self._format, self._packed[node]) for node in nodes]

    def table(self, nodes: Iterable[int]) -> Floats:
        """The events of these nodes, one a row."""
        return np.frombuffer(b"".join([self._packed[node] for node in nodes])).reshape(-1, len(self.fields))

    def recognise(self, cue: Iterable[CueEvent]) -> list[list[int]]:
        """For each event of a cue, the nodes that agree with it in every field that it gives."""
        table: Floats | None = None
        found = []
        for event in cue:
            packed = self._pack([0.0 if value is None else value for value in event])
            given = [k for k, value in enumerate(event) if value is not None]
            if len(given) == len(self.fields):
                found.append([self._nodes[packed]] if packed in self._nodes else [])
                continue
            if table is None:
                table = self.table(range(len(self._packed)))
            agrees: NDArray[np.bool_] = np.asarray((table[:, given] == np.frombuffer(packed)[given]).all(axis=1))
            found.append([node for node in agrees.nonzero()[0].tolist() if self._holders[node]])
        return found

    def _pack(self, event: Sequence[float]) -> bytes:
        try:
            values = [value + 0.0 for value in event]  # turns -0.0 into 0.0, which packs differently
            if math.isfinite(sum(values)):
                return struct.pack(self._format, *values)
        except (TypeError, OverflowError, struct.error):
            pass
        if hasattr(event, "__len__") and len(event) == len(self.fields):
            for field, value in zip(self.fields, event, strict=True):
                number(f"the event's {field!r}", value)
        raise ValueError(f"an event is one number for each of {self.fields}, not {event!r}")
