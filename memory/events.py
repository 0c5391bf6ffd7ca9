"""The event layer of episodic memory (F2). It learns at vigilance 1, so that each event is played back exactly."""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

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
        self._columns: Floats = np.empty((len(self.fields), 0))  # spare columns follow the nodes'

    def __len__(self) -> int:
        return len(self._nodes)

    @property
    def columns(self) -> Floats:
        """One row a field and one column a node. A free node's column keeps its last event."""
        return self._columns[:, : len(self._packed)]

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
                if node == self._columns.shape[1]:
                    self._columns = np.pad(self._columns, ((0, 0), (0, node // 2 + 64)))
            self._columns[:, node] = np.frombuffer(packed)
            self._nodes[packed] = node
        self._holders[node] += 1
        return node

    def release(self, nodes: Iterable[int]) -> None:
        for node in nodes:
            self._holders[node] -= 1
            if not self._holders[node]:
                del self._nodes[self._packed[node]]
                self._free.append(node)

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
        nodes = np.arange(len(self._packed))
        for k, value in given.items():
            nodes = nodes[self._columns[k, nodes] == value]
        return [node for node in nodes.tolist() if self._holders[node]]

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
