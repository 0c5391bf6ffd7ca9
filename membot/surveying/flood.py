"""This module finds a map's air by a flood fill with rays, which starts at the navigation points.

Each span tries to reach the four columns beside it, with horizontal rays at a series of heights. A ray that arrives in
unknown air is followed by one down and one up, which make a new span. The same answers always lead to the same rays.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gamebots_client import Vec
from mapdata import MapError
from mapdata.graph import Kind
from membot.surveying.columns import Barrier, Column, Columns, Edge, Span, column_of, edge, middle, step
from membot.surveying.outline import Outline

MAX_SPANS = 300_000
_RAY_HEIGHTS = (55, 105, 165, 235, 315, 410, 530, 690, 900, 1200, 1600, 2200, 3000)  # rays' heights above the floor
_RAILING = 80.0  # a thin obstacle no higher than this hides nothing from a standing body
_THINNEST = 20.0  # a span or an overlap lower than this is ignored

Ray = tuple[Vec, Vec]


class Hit(NamedTuple):
    """A `Hit` is where a ray met something, and the server's id of what it met."""

    location: Vec
    id: str


Cast = Callable[[Sequence[Ray]], list[Hit | None]]


class _Probe(NamedTuple):
    """A `_Probe` is the result of a horizontal ray between two columns, at the height `z`."""

    z: float
    blocked: bool
    by_mover: bool


@dataclass(slots=True)
class _Front:
    """A `_Front` is one side of a span, with the heights at which rays have yet to cross it, lowest last."""

    span: Span
    beyond: Column
    heights: list[float]


class Flood:
    """A `Flood` measures the air of one map. `cast` takes rays, and returns what each of them hits."""

    def __init__(self, outline: Outline, cast: Cast) -> None:
        self.columns = Columns()
        self._outline, self._cast = outline, cast
        self._low, self._high = outline.bounds()
        self._first, self._last = column_of(self._low), column_of(self._high)
        self._probes: dict[Edge, list[_Probe]] = {}
        self._fronts: list[_Front] = []
        self._span_count = 0

    def run(self) -> Columns:
        """Cast rays until no new air is found, and return it. Raise `MapError` if there is too little or too much."""
        moving = Kind.DOOR, Kind.LIFT_CENTRE  # such a point may lie inside its mover
        places = [point.location for point in self._outline.points.values() if point.kind not in moving]
        hits = self._cast([(place, middle(column_of(place), place[2])) for place in places])
        self._measure((column_of(place), place[2]) for place, hit in zip(places, hits, strict=True) if not hit)
        if sum(self.columns.under(place) is not None for place in places) < len(places) / 4:
            raise MapError("the server's rays find no floor under most of its points, so they cannot show its map")
        while self._fronts:
            self._advance()
        for column, spans in self.columns.spans.items():
            self.columns.spans[column] = [span for span in spans if span.ceiling - span.floor >= _THINNEST]
        for span in self.columns:
            self._find_barriers(span)
        return self.columns

    def _advance(self) -> None:
        """Cast one ray across each edge between columns that still has a height to try, and measure any new air."""
        asked: dict[Edge, tuple[_Front, float]] = {}
        for front in self._fronts:
            between = edge(front.span.column, front.beyond)
            while front.heights and between not in asked:
                if self._is_informative(front, z := front.heights.pop()):
                    asked[between] = front, z
        self._fronts = [front for front in self._fronts if front.heights]
        hits = self._cast([(middle(front.span.column, z), middle(front.beyond, z)) for front, z in asked.values()])
        arrivals = []
        for (between, (front, z)), hit in zip(asked.items(), hits, strict=True):
            by_mover = self._note_mover(hit, front.beyond)
            self._probes.setdefault(between, []).append(_Probe(z, hit is not None, by_mover))
            if hit is None:
                arrivals.append((front.beyond, z))
        self._measure(arrivals)

    def _is_informative(self, front: _Front, z: float) -> bool:
        """Return whether a ray at this height could find new air, or tell more of what separates two known spans."""
        span, other = front.span, self.columns.at(front.beyond, z)
        if other is None:
            return True
        bottom, probes = max(span.floor, other.floor), self._probes_between(span, other)
        if z <= bottom + _RAILING:
            return not any(probe.z <= bottom + _RAILING for probe in probes)
        return not any(not probe.blocked or probe.z > bottom + _RAILING for probe in probes)

    def _probes_between(self, span: Span, other: Span) -> list[_Probe]:
        bottom, top = max(span.floor, other.floor), min(span.ceiling, other.ceiling)
        probes = self._probes.get(edge(span.column, other.column), ())
        # A blocked ray that is close to the floor is left out, since it may only have hit the edge of a step.
        return [p for p in probes if bottom + p.blocked * min(40.0, (top - bottom) / 3) <= p.z <= top]

    def _measure(self, places: Iterable[tuple[Column, float]]) -> None:
        """Make spans of the air at these places. Each round of rays measures at most one place in a column."""
        while places := [place for place in places if self.columns.at(*place) is None]:
            chosen = dict(places)
            ends = self._low[2], self._high[2]
            hits = self._cast([(middle(c, z), middle(c, end)) for c, z in chosen.items() for end in ends])
            for (column, z), down, up in zip(chosen.items(), hits[::2], hits[1::2], strict=True):
                self._add(column, z, down, up)

    def _add(self, column: Column, z: float, down: Hit | None, up: Hit | None) -> None:
        floor, ceiling = down.location[2] if down else self._low[2], up.location[2] if up else self._high[2]
        self._note_mover(down, column)
        known = self.columns.spans.get(column, ())  # a surface may stop rays from one side only
        floor = max([min(floor, z), *(span.ceiling for span in known if span.ceiling < z)])
        ceiling = min([max(ceiling, z), *(span.floor for span in known if span.floor > z)])
        self.columns.add(span := Span(column, floor, ceiling, deadly=floor <= self._low[2]))
        self._span_count += 1
        if self._span_count > MAX_SPANS:
            raise MapError(
                f"the map has over {MAX_SPANS:,} stretches of air, the limit for a copy; choose a smaller one"
            )
        if ceiling - floor >= _THINNEST:
            heights = [floor + above for above in _RAY_HEIGHTS if floor + above < ceiling - 5] or [
                (floor + ceiling) / 2
            ]
            for beyond in (step(column, side) for side in range(4)):
                if all(first <= n <= last for first, n, last in zip(self._first, beyond, self._last, strict=True)):
                    self._fronts.append(_Front(span, beyond, [round(height, 1) for height in reversed(heights)]))

    def _note_mover(self, hit: Hit | None, column: Column) -> bool:
        """Return whether a ray hit a lift or a door, and if it did, remember the column."""
        if hit is None or hit.id not in self._outline.movers:
            return False
        self.columns.mover_columns.setdefault(hit.id, set()).add(column)
        return True

    def _find_barriers(self, span: Span) -> None:
        """Add a barrier between this span and each neighbour that the lowest ray between them did not reach."""
        for beyond in step(span.column, 1), step(span.column, 2):
            for other in self.columns.overlapping(beyond, span.floor, span.ceiling):
                bottom, top = max(span.floor, other.floor), min(span.ceiling, other.ceiling)
                probes = sorted(self._probes_between(span, other))
                clear = next((n for n, probe in enumerate(probes) if not probe.blocked or probe.by_mover), None)
                if clear != 0:
                    low = clear is not None and probes[clear - 1].z <= bottom + _RAILING
                    self.columns.barriers.setdefault((span.column, beyond), []).append(Barrier(bottom, top, low))
