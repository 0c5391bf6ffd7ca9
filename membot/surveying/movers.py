"""This module fits the export's lifts and doors into the measured air, as movers that slide up and down."""

import math
from collections import defaultdict
from dataclasses import replace

from mapdata.body import HALF_HEIGHT, STEP_HEIGHT
from mapdata.graph import SPECIAL, WALK, Kind, Link, Point
from mapdata.level import Mover
from membot.surveying.columns import BODY_HEIGHT, RISE, SPACING, Column, Columns, around, column_of, crossed, middle
from membot.surveying.outline import Outline, Timing

_HEADROOM = BODY_HEIGHT + 12
_UNSEEN_LIFT = 70.0  # the radius given to a lift that no ray met
_USUAL_SPEED = 320.0
_WIDEST_GAP = 4  # columns; an exit farther from its lift is reached by jumping off it
_DOOR_REACH = 400.0  # a mover this near a door's point, with no point of its own, is a leaf of that door


class MoverFitter:
    """A `MoverFitter` finds the columns that each lift and door occupies, and changes `air` to make room for it.

    Attributes:
        movers: The lifts and doors that were fitted.
        points: The outline's navigation points, changed to agree with those movers.
        links: The outline's links, changed in the same way.
    """

    def __init__(self, outline: Outline, air: Columns) -> None:
        self.points, self.movers = dict(outline.points), list[Mover]()
        self._outline, self._air = outline, air
        self._neighbours: dict[str, dict[str, Point]] = defaultdict(dict)
        for link in outline.links:
            self._neighbours[link.source][link.target] = outline.points[link.target]
            self._neighbours[link.target][link.source] = outline.points[link.source]
        centres = [point for point in outline.points.values() if point.kind is Kind.LIFT_CENTRE]
        self._named = {point.mover for point in outline.points.values()}
        level = {centre.id for centre in centres if not self._fit_lift(centre)}
        for name in level:  # a platform that does not rise to an exit becomes a fixed bridge
            self.points[name] = Point(name, self.points[name].location)
        self.links: list[Link] = [
            replace(link, flags=link.flags & ~SPECIAL | WALK) if level & {link.source, link.target} else link
            for link in outline.links
        ]
        for point in outline.points.values():
            if point.kind is Kind.DOOR:
                self._fit_door(point)

    def _fit_lift(self, centre: Point) -> bool:
        """Add the lift at a navigation point, and return True. Return False if it rises to no exit."""
        air = self._air
        exits = {p: air.floor_of(p.location) for p in self._neighbours[centre.id].values() if not p.lift_jump_exit}
        x, y, z = centre.location
        bottom = min(exits.values(), default=z)
        shaft = set(air.mover_columns.get(centre.mover or "", ())) or {
            column for column in around(centre.location, _UNSEEN_LIFT) if air.at(column, bottom + HALF_HEIGHT)
        }
        shaft.add(column_of(centre.location))
        gaps = {p: self._gap(shaft, centre, p, floor) for p, floor in exits.items() if floor > bottom + RISE}
        served = [point for point, gap in gaps.items() if len(gap) <= _WIDEST_GAP]
        if not served:
            return False
        shaft.update(column for point in served for column in gaps[point])
        top = max(exits[point] for point in served)
        rest, far = (bottom, top) if z - HALF_HEIGHT < (bottom + top) / 2 + STEP_HEIGHT else (top, bottom)
        (mx, my), half_size = self._occupy(shaft, bottom, top + _HEADROOM)
        name = centre.mover or f"{centre.id}Mover"
        callers = tuple(
            p.location for p, floor in exits.items() if centre.comes_when_called and abs(floor - far) < RISE
        )
        seconds = self._seconds(name, top - bottom)
        if any(mover.id == name for mover in self.movers):  # one platform with two centres
            name = f"{centre.id}Mover"
        self.movers.append(Mover(name, True, (mx, my, rest), half_size, far - rest, centre.id, *seconds, callers))
        self.points[centre.id] = replace(centre, mover=name, lift_offset=(x - mx, y - my, z - rest))
        return True

    def _gap(self, shaft: set[Column], centre: Point, landing: Point, floor: float) -> list[Column]:
        """Return the columns between a lift and the floor of an upper exit, through which a rider would fall."""
        gap = []
        for column in crossed(centre.location, landing.location)[:-1]:
            if column not in shaft:
                if any(abs(span.floor - floor) <= RISE for span in self._air.spans.get(column, ())):
                    break
                gap.append(column)
        return gap

    def _fit_door(self, point: Point) -> None:
        """Add the door at a navigation point. If no ray met the door, its doorway is left open."""
        met = {
            column
            for name, columns in self._air.mover_columns.items()
            if name == point.mover or name not in self._named
            for column in columns
            if math.dist(middle(column, 0)[:2], point.location[:2]) < _DOOR_REACH
        }
        spans = [span for p in self._neighbours[point.id].values() if (span := self._air.under(p.location))]
        if not (met and spans and point.mover) or any(mover.id == point.mover for mover in self.movers):
            return
        floor = min((span.floor for span in spans), key=lambda floor: abs(floor + HALF_HEIGHT - point.location[2]))
        doorway = _filled(met)
        ceilings = [span.ceiling for column in doorway if (span := self._air.at(column, floor + HALF_HEIGHT))]
        top = max(floor + _HEADROOM, min(ceilings or [span.ceiling for span in spans]))
        (x, y), half_size = self._occupy(doorway, floor, top)
        seconds = self._seconds(point.mover, top - floor)
        self.movers.append(Mover(point.mover, False, (x, y, top), half_size, floor - top, point.id, *seconds))

    def _seconds(self, mover: str, travel: float) -> tuple[float, float]:
        timing = self._outline.movers.get(mover, Timing())
        return timing.move or travel / _USUAL_SPEED, timing.wait

    def _occupy(
        self, columns: set[Column], floor: float, top: float
    ) -> tuple[tuple[float, float], tuple[float, float]]:
        """Give columns to the next mover. Return their middle, and half their extent along x and y."""
        for column in sorted(columns):
            span = self._air.carve(column, floor, top)
            span.floor, span.mover, span.deadly = floor, len(self.movers), False
        (i0, i1), (j0, j1) = ((min(values), max(values) + 1) for values in zip(*columns, strict=True))
        half = SPACING / 2
        return ((i0 + i1) * half, (j0 + j1) * half), ((i1 - i0) * half, (j1 - j0) * half)


def _filled(columns: set[Column]) -> set[Column]:
    """Return the columns and those that lie between two of them, since rays meet only a door's faces."""
    filled = set(columns)
    for i0, j0 in columns:
        for i1, j1 in columns:
            if i0 == i1 or j0 == j1:
                filled.update((i, j) for i in range(i0, i1 + 1) for j in range(j0, j1 + 1))
    return filled
