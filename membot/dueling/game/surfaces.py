"""This module turns a level's open space into the polygons that bound it, for the page to draw."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from mapdata import Level
from mapdata.graph import Vector
from mapdata.space import Cell, Corner, Portal

_THINNEST = 0.05  # units; a thinner strip is left out, since portals overlap by a little less than this

Kind = Literal["floor", "ceiling", "wall", "ledge", "lintel"]


class Surface(NamedTuple):
    """A `Surface` is a convex polygon. The cross product of two successive edges points into the open space.

    An upright one has its two lower corners first. A `ledge` has a floor on top, and a `lintel` an opening below.
    """

    kind: Kind
    corners: list[Vector]


def surfaces_of(level: Level) -> list[Surface]:
    """Return the surfaces that stop sight and shots, whichever kind of file the level came from."""
    return [
        Surface(kind, [(round(x, 2), round(y, 2), round(z, 2)) for x, y, z in corners])
        for cell in level.space.cells
        for kind, corners in _surfaces(cell)
    ]


def _surfaces(cell: Cell) -> Iterator[Surface]:
    yield Surface("floor", [(x, y, cell.height(x, y)) for x, y in cell.corners])
    yield Surface("ceiling", [(x, y, cell.ceiling) for x, y in reversed(cell.corners)])
    for (nx, ny, offset, portals), ends in zip(cell.sides, pairwise([*cell.corners, cell.corners[0]]), strict=True):
        first, last = (nx * y - ny * x for x, y in ends)
        cuts = {first, last, *(cut for portal in portals for cut in portal[:2] if first < cut < last)}
        for low, high in pairwise(sorted(cuts)):
            if high - low > _THINNEST:
                stretch = [(nx * offset - ny * along, ny * offset + nx * along) for along in (high, low)]
                yield from _uprights(cell, stretch, _beyond(portals, (low + high) / 2))


def _beyond(portals: Sequence[Portal], along: float) -> list[Cell]:
    """Return the cells to which a side is open at one spot, lowest first."""
    return sorted({cell: None for low, high, cell in portals if low <= along <= high}, key=lambda cell: cell.ceiling)


def _uprights(cell: Cell, stretch: Sequence[Corner], beyond: Sequence[Cell]) -> Iterator[Surface]:
    """Yield the solid parts of one stretch of a side: below, between and above its openings."""
    bottoms, on_floor = [cell.height(*end) for end in stretch], True
    for other in [*beyond, None]:
        tops = [min(other.height(*end), cell.ceiling) if other else cell.ceiling for end in stretch]
        if max(top - bottom for top, bottom in zip(tops, bottoms, strict=True)) > _THINNEST:
            lower = [(x, y, z) for (x, y), z in zip(stretch, bottoms, strict=True)]
            upper = [(x, y, max(top, z)) for (x, y, z), top in zip(lower, tops, strict=True)]
            yield Surface("ledge" if other else "wall" if on_floor else "lintel", [*lower, *reversed(upper)])
        if other:
            bottoms, on_floor = [max(bottom, other.ceiling) for bottom in bottoms], False
