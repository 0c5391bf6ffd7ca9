"""The event layer of episodic memory (F2). It learns at vigilance 1, so that each event is played back exactly."""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from memory.checks import Floats, number

Event = tuple[float, ...]
CueEvent = Sequence[float | None]
"""An event in which None stands for any value."""

_MINUS_ZERO = struct.pack("d", -0.0)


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
        self._columns: Floats = np.empty((len(self.fields), 0))  # spare columns follow the nodes'
        self._unwritten: list[int] = []  # new nodes, whose columns are written together when next read

    def __len__(self) -> int:
        return len(self._nodes)

    @property
    def columns(self) -> Floats:
        """One row a field and one column a node. A free node's column keeps its last event."""
        size = len(self._packed)
        if size > self._columns.shape[1]:
            self._columns = np.pad(self._columns, ((0, 0), (0, size + size // 2 - self._columns.shape[1])))
        if nodes := self._unwritten:
            self._unwritten = []
            self._columns[:, nodes] = np.frombuffer(b"".join(self.packed(nodes))).reshape(len(nodes), -1).T
        return self._columns[:, :size]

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
            self._unwritten.append(node)
            self._nodes[packed] = node
        self._holders[node] += 1
        return node

    def release(self, nodes: Iterable[int]) -> None:
        for node in nodes:
            self._holders[node] -= 1
            if not self._holders[node]:
                del self._nodes[self._packed[node]]
                self._free.append(node)

    def read(self, node: int) -> Event:
        return struct.unpack(self._format, self._packed[node])

    def packed(self, nodes: Iterable[int]) -> list[bytes]:
        """The events of these nodes in a form that outlasts the nodes, for `unpack`."""
        return [self._packed[node] for node in nodes]

    def unpack(self, packed: bytes) -> Event:
        return struct.unpack(self._format, packed)

    def given(self, event: CueEvent) -> dict[int, float]:
        """The checked values of a cue's event, by the positions of their fields."""
        values = self.unpack(self._pack([0.0 if value is None else value for value in event]))
        return {k: values[k] for k, value in enumerate(event) if value is not None}

    def equal(self, given: Mapping[int, float]) -> list[int]:
        """The nodes that have exactly these values."""
        if len(given) == len(self.fields):
            node = self._nodes.get(self._pack(list(given.values())))
            return [] if node is None else [node]
        nodes, columns = np.arange(len(self._packed)), self.columns
        for k, value in given.items():
            nodes = nodes[columns[k, nodes] == value]
        return [node for node in nodes.tolist() if self._holders[node]]

    def _pack(self, event: Sequence[float]) -> bytes:
        try:
            values = tuple(event)
            packed = struct.pack(self._format, *values)
            if _MINUS_ZERO in packed:  # it equals 0.0, but packs differently
                packed = struct.pack(self._format, *[value + 0.0 for value in values])
            if math.isfinite(math.fsum(values)):
                return packed
        except (TypeError, ValueError, OverflowError, struct.error):
            pass
        if hasattr(event, "__len__") and len(event) == len(self.fields):
            for field, value in zip(self.fields, event, strict=True):
                number(f"the event's {field!r}", value)
        raise ValueError(f"an event is one number for each of {self.fields}, not {event!r}")
