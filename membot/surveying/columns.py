"""A map as a grid of columns, each with its stretches of air."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT

SPACING = 40  # at 64, thin walls begin to leak
BODY_HEIGHT = 2 * HALF_HEIGHT
RISE = 52.0  # the most that stairs or a walkable slope gain from one column to the next
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # across each side of a column
_OFF_ROUND = 0.5  # keeps rays out of the planes of walls, which stand at round numbers
HIGHEST_POINT = 150.0  # above the floor that it marks

Column = tuple[int, int]
Edge = tuple[Column, Column]  # two columns side by side, in order


@dataclass(eq=False, slots=True)
class Span:
    """The air in one column from a floor to a ceiling."""

    column: Column
    floor: float
    ceiling: float
    mover: int = -1
    deadly: bool = False


class Barrier(NamedTuple):
    """Something between two columns that is too thin to fill either."""

    bottom: float
    top: float
    low: bool  # a railing, which stops bodies but not sight


class Columns:
    """Spans side by side are open to each other wherever they overlap, unless a barrier parts them."""

    def __init__(self) -> None:
        self.spans: dict[Column, list[Span]] = {}
        self.barriers: dict[Edge, list[Barrier]] = {}
        self.mover_columns: dict[str, set[Column]] = {}  # where rays met each lift or door

    def __iter__(self) -> Iterator[Span]:
        return (span for spans in self.spans.values() for span in spans)

    def add(self, span: Span) -> None:
        self.spans.setdefault(span.column, []).append(span)

    def at(self, column: Column, z: float) -> Span | None:
        for span in self.spans.get(column, ()):
            if span.floor <= z <= span.ceiling:
                return span
        return None

    def under(self, location: Vec) -> Span | None:
        """The span on whose floor a point stands."""
        span = self.at(column_of(location), location[2])
        return span if span and location[2] - span.floor <= HIGHEST_POINT else None

    def floor_of(self, location: Vec) -> float:
        """The height of the floor that a point marks, whether or not rays found one."""
        span = self.under(location)
        return span.floor if span else location[2] - HALF_HEIGHT

    def overlapping(self, column: Column, bottom: float, top: float) -> list[Span]:
        return [span for span in self.spans.get(column, ()) if span.floor < top and span.ceiling > bottom]

    def beside(self, span: Span, side: int) -> list[Span]:
        """The spans that are open to this one across a side."""
        column = step(span.column, side)
        others = self.overlapping(column, span.floor, span.ceiling)
        for barrier in self.barriers.get(edge(span.column, column), ()):
            if not barrier.low and barrier.bottom < span.ceiling and barrier.top > span.floor:
                others = [other for other in others if other.floor >= barrier.top or other.ceiling <= barrier.bottom]
        return others

    def sides(self, span: Span) -> list[list[Span]]:
        return [self.beside(span, side) for side in range(4)]

    def carve(self, column: Column, bottom: float, top: float) -> Span:
        """Make air of a stretch, joining it to the air that it touches."""
        touched = self.overlapping(column, bottom, top)
        span = Span(column, min([bottom, *(s.floor for s in touched)]), max([top, *(s.ceiling for s in touched)]))
        span.mover = max((other.mover for other in touched), default=-1)
        self.spans[column] = [other for other in self.spans.get(column, ()) if other not in touched] + [span]
        return span

    def unbar(self, one: Column, other: Column, z: float) -> None:
        if barriers := self.barriers.get(edge(one, other)):
            barriers[:] = [barrier for barrier in barriers if not barrier.bottom <= z <= barrier.top]


def slopes(span: Span, sides: list[list[Span]]) -> tuple[float, float]:
    """The floor's rise over one column along x and y: the gentler of those on either side, if they agree."""
    north, east, south, west = (
        next((other.floor - span.floor for other in side if abs(other.floor - span.floor) <= RISE), 0.0)
        for side in sides
    )
    x, y = (min(a, b, key=abs) if a * b > 0 and span.mover < 0 else 0.0 for a, b in ((east, -west), (south, -north)))
    return x, y


def column_of(location: Vec) -> Column:
    return int(location[0] // SPACING), int(location[1] // SPACING)


def middle(column: Column, z: float) -> Vec:
    return (column[0] + 0.5) * SPACING + _OFF_ROUND, (column[1] + 0.5) * SPACING + _OFF_ROUND, z


def step(column: Column, side: int) -> Column:
    return column[0] + STEPS[side][0], column[1] + STEPS[side][1]


def edge(one: Column, other: Column) -> Edge:
    return (one, other) if one < other else (other, one)


def crossed(start: Vec, end: Vec) -> list[Column]:
    """The columns that a line passes through, in order, each beside the one before."""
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
    """The columns whose middles are within a radius."""
    (i, j), reach = column_of(location), range(-math.ceil(radius / SPACING), math.ceil(radius / SPACING) + 1)
    square = ((i + di, j + dj) for di in reach for dj in reach)
    return [column for column in square if math.dist(middle(column, location[2]), location) <= radius]
