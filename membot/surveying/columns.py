"""This module holds a map as a grid of vertical columns, each with its spans of air."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT

SPACING = 40  # the width of a column; at 64, thin walls begin to be missed
BODY_HEIGHT = 2 * HALF_HEIGHT
RISE = 52.0  # the most that stairs or a walkable slope gain from one column to the next
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # the offset to the column beyond each of the four sides
_OFF_ROUND = 0.5  # keeps rays out of the planes of walls, which stand at round numbers
HIGHEST_POINT = 150.0  # a navigation point is at most this far above the floor that it marks

Column = tuple[int, int]
Edge = tuple[Column, Column]  # two columns side by side, in order


@dataclass(eq=False, slots=True)
class Span:
    """A `Span` is the air in one column from a floor to a ceiling.

    Attributes:
        column: The column's place in the grid.
        floor: The height of the floor.
        ceiling: The height of the ceiling.
        mover: The index of the lift or door that moves in it, or -1.
        deadly: Whether a body that gets here dies.
    """

    column: Column
    floor: float
    ceiling: float
    mover: int = -1
    deadly: bool = False


class Barrier(NamedTuple):
    """A `Barrier` is an obstacle between two columns that is too thin to fill either.

    Attributes:
        bottom: The height at which it starts.
        top: The height at which it ends.
        low: Whether it is a railing, which stops bodies but not sight.
    """

    bottom: float
    top: float
    low: bool


class Columns:
    """A `Columns` grid holds a map's spans. Neighbours are open to each other where they overlap, but for barriers."""

    def __init__(self) -> None:
        self.spans: dict[Column, list[Span]] = {}
        self.barriers: dict[Edge, list[Barrier]] = {}
        self.mover_columns: dict[str, set[Column]] = {}  # where rays met each lift or door

    def __iter__(self) -> Iterator[Span]:
        return (span for spans in self.spans.values() for span in spans)

    def add(self, span: Span) -> None:
        """Add a span to its column."""
        self.spans.setdefault(span.column, []).append(span)

    def at(self, column: Column, z: float) -> Span | None:
        """Return the span of a column that contains the height `z`, or None."""
        for span in self.spans.get(column, ()):
            if span.floor <= z <= span.ceiling:
                return span
        return None

    def under(self, location: Vec) -> Span | None:
        """Return the span on whose floor a navigation point stands, or None."""
        span = self.at(column_of(location), location[2])
        return span if span and location[2] - span.floor <= HIGHEST_POINT else None

    def floor_of(self, location: Vec) -> float:
        """Return the height of the floor that a navigation point marks, estimating it if rays found none."""
        span = self.under(location)
        return span.floor if span else location[2] - HALF_HEIGHT

    def overlapping(self, column: Column, bottom: float, top: float) -> list[Span]:
        """Return the spans of a column that have air between two heights."""
        return [span for span in self.spans.get(column, ()) if span.floor < top and span.ceiling > bottom]

    def beside(self, span: Span, side: int) -> list[Span]:
        """Return the spans that are open to this one across one side."""
        column = step(span.column, side)
        others = self.overlapping(column, span.floor, span.ceiling)
        for barrier in self.barriers.get(edge(span.column, column), ()):
            if not barrier.low and barrier.bottom < span.ceiling and barrier.top > span.floor:
                others = [other for other in others if other.floor >= barrier.top or other.ceiling <= barrier.bottom]
        return others

    def sides(self, span: Span) -> list[list[Span]]:
        """Return the spans that are open to this one, for each of its four sides."""
        return [self.beside(span, side) for side in range(4)]

    def carve(self, column: Column, bottom: float, top: float) -> Span:
        """Turn a range of heights into air, merge it with the spans that it overlaps, and return the new span."""
        touched = self.overlapping(column, bottom, top)
        span = Span(column, min([bottom, *(s.floor for s in touched)]), max([top, *(s.ceiling for s in touched)]))
        span.mover = max((other.mover for other in touched), default=-1)
        self.spans[column] = [other for other in self.spans.get(column, ()) if other not in touched] + [span]
        return span

    def unbar(self, one: Column, other: Column, z: float) -> None:
        """Remove the barriers between two columns at the height `z`."""
        if barriers := self.barriers.get(edge(one, other)):
            barriers[:] = [barrier for barrier in barriers if not barrier.bottom <= z <= barrier.top]


def slopes(span: Span, sides: list[list[Span]]) -> tuple[float, float]:
    """Return the floor's rise over one column along x and along y.

    Each is the gentler of the rises on the span's two sides, or 0 if one goes up and the other down.
    """
    north, east, south, west = (
        next((other.floor - span.floor for other in side if abs(other.floor - span.floor) <= RISE), 0.0)
        for side in sides
    )
    x, y = (min(a, b, key=abs) if a * b > 0 and span.mover < 0 else 0.0 for a, b in ((east, -west), (south, -north)))
    return x, y


def column_of(location: Vec) -> Column:
    """Return the column that contains a location."""
    return int(location[0] // SPACING), int(location[1] // SPACING)


def middle(column: Column, z: float) -> Vec:
    """Return the place in the middle of a column, at the height `z`."""
    return (column[0] + 0.5) * SPACING + _OFF_ROUND, (column[1] + 0.5) * SPACING + _OFF_ROUND, z


def step(column: Column, side: int) -> Column:
    """Return the column beyond one side of this one."""
    return column[0] + STEPS[side][0], column[1] + STEPS[side][1]


def edge(one: Column, other: Column) -> Edge:
    """Return the key for the edge between two neighbouring columns, which is the same in either order."""
    return (one, other) if one < other else (other, one)


def crossed(start: Vec, end: Vec) -> list[Column]:
    """Return the columns that a line passes through, in order, each sharing a side with the one before."""
    here, last = list(column_of(start)), column_of(end)
    columns = [column_of(start)]

    def leaves_at(axis: int) -> float:
        if here[axis] == last[axis]:
            return math.inf
        return ((here[axis] + (last[axis] > here[axis])) * SPACING - start[axis]) / (end[axis] - start[axis])

    while columns[-1] != last:
        axis = min((0, 1), key=leaves_at)
        here[axis] += 1 if last[axis] > here[axis] else -1
        columns.append((here[0], here[1]))
    return columns


def around(location: Vec, radius: float) -> list[Column]:
    """Return the columns whose middles are within a radius of a location."""
    (i, j), reach = column_of(location), range(-math.ceil(radius / SPACING), math.ceil(radius / SPACING) + 1)
    square = ((i + di, j + dj) for di in reach for dj in reach)
    return [column for column in square if math.dist(middle(column, location[2]), location) <= radius]
