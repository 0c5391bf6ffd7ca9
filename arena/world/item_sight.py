"""From where each item of a map can be seen, so that a batch seldom has to trace a line to one.

Beams are followed outwards from the item through the portals between cells. Each is bounded at its sides by two
bearings, and below and above by planes through the item and the sills and lintels that it has passed.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import asin, atan2, cos, hypot, inf, pi, remainder, sin, tau
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.space import Cell, Space

_SLACK = 1e-3
_GRAZING = 200.0  # a line's height over a sill times its length; with less room than this, it is traced
_MOST_CROSSINGS = 5000  # for one item; past it, every line to the item is traced
_SQUARE = 256.0


class Beam(NamedTuple):
    """Bearings from the item are in radians. A plane is given by a normal that points into the beam."""

    first: float = -pi
    last: float = pi
    planes: tuple[Vec, ...] = ()
    sure: bool = True  # false if a lift or a door may be in the way


_UNSURE = Beam(sure=False)
Candidate = tuple[int, Vec, list[Beam]]  # the index of a place, the place, and its beams


class ItemSight:
    """The beams of some places in a space."""

    def __init__(self, space: Space, places: tuple[Vec, ...]) -> None:
        self._in_cell: dict[Cell, list[Candidate]] = {cell: [] for cell in space.cells}
        self._in_square: dict[tuple[Cell, float, float], list[Candidate]] = {}
        for index, place in enumerate(places):
            for cell, beams in _follow_beams(space, place).items():
                self._in_cell[cell].append((index, place, beams))

    def candidates(self, cell: Cell, eye: Vec) -> list[Candidate]:
        """Every place that might be seen from `eye`, which lies in `cell`."""
        _, column, row = square = cell, eye[0] // _SQUARE, eye[1] // _SQUARE
        found = self._in_square.get(square)
        if found is None:
            x, y = (column + 0.5) * _SQUARE, (row + 0.5) * _SQUARE
            found = self._in_square[square] = [
                (index, place, near)
                for index, place, beams in self._in_cell[cell]
                if (near := _over_square(beams, x - place[0], y - place[1]))
            ]
        return found


item_sight = lru_cache(maxsize=8)(ItemSight)  # matches on one map share it


def verdict(beams: list[Beam], x: float, y: float, z: float) -> bool | None:
    """Whether the item is in sight of the point that is this far from it; None if only a trace can tell."""
    bearing = atan2(y, x)
    answer: bool | None = False
    for first, last, planes, sure in beams:
        if first <= bearing <= last:
            for a, b, c in planes:
                room = a * x + b * y + c * z
                if room < _GRAZING:
                    if room < -_GRAZING:
                        break
                    sure = False
            else:
                if sure:
                    return True
                answer = None
    return answer


def _over_square(beams: list[Beam], x: float, y: float) -> list[Beam]:
    """The beams that may cross the square whose middle is this far from the item."""
    radius, distance = 0.71 * _SQUARE, hypot(x, y)
    if distance <= radius:
        return beams
    bearing, spread = atan2(y, x), asin(radius / distance)
    return [
        b for b in beams if abs(remainder((b.first + b.last) / 2 - bearing, tau)) <= (b.last - b.first) / 2 + spread
    ]


def _follow_beams(space: Space, place: Vec) -> dict[Cell, list[Beam]]:
    reached: dict[Cell, list[Beam]] = {}
    start = space.cell_at(place)
    pending = [(start, Beam())] if start else []
    for _ in range(_MOST_CROSSINGS if start else 0):
        if not pending:
            return reached
        cell, beam = pending.pop()
        if cell.mover >= 0:
            beam = beam._replace(sure=False)
        reached.setdefault(cell, []).append(beam)
        for nx, ny, offset, portals in cell.sides:
            gap, abreast = offset - nx * place[0] - ny * place[1], nx * place[1] - ny * place[0]
            for low, high, beyond in portals if gap >= -_SLACK else ():
                left, right = low - abreast, high - abreast
                if gap > _SLACK:
                    opens = atan2(ny * gap + nx * left, nx * gap - ny * left)
                    shuts = atan2(ny * gap + nx * right, nx * gap - ny * right)
                    for first, last in _overlaps(beam, opens, shuts):
                        planes = [*beam.planes, *_portal_planes(place, (nx, ny, gap), cell, beyond)]
                        if tightest := _tightest(planes, first, last):
                            pending.append((beyond, Beam(first, last, tightest, beam.sure)))
                elif left <= 0 <= right and _UNSURE not in reached.get(beyond, ()):  # the item lies in the portal
                    pending.append((beyond, _UNSURE))
    return {cell: [_UNSURE] for cell in space.cells}


def _overlaps(beam: Beam, opens: float, shuts: float) -> Iterator[tuple[float, float]]:
    """The part of a beam between two bearings; two parts if they lie across the half turn."""
    for first, last in [(opens, shuts)] if opens <= shuts else [(opens, pi), (-pi, shuts)]:
        if first < beam.last and beam.first < last and first < last:
            yield max(first, beam.first), min(last, beam.last)


def _portal_planes(place: Vec, side: Vec, cell: Cell, beyond: Cell) -> Iterator[Vec]:
    """Those of a portal's two floors and its lintel. `side` is its normal and its distance from the item."""
    (x, y, z), (nx, ny, gap) = place, side
    for a, b, c in {cell.floor, beyond.floor}:
        height = z - (a * x + b * y + c)
        yield height * nx - gap * a, height * ny - gap * b, gap
    if (headroom := min(cell.ceiling, beyond.ceiling) - z) < inf:
        yield headroom * nx, headroom * ny, -gap


def _tightest(planes: Iterable[Vec], first: float, last: float) -> tuple[Vec, ...]:
    """The planes that no other makes needless between two bearings; none at all if they leave no room."""
    x0, y0, x1, y1 = cos(first), sin(first), cos(last), sin(last)
    sills: list[tuple[float, float, Vec]] = []  # with the slope of the room that each leaves at the two bearings
    lintels: list[tuple[float, float, Vec]] = []
    for room in sorted([((a * x0 + b * y0) / abs(c), (a * x1 + b * y1) / abs(c), (a, b, c)) for a, b, c in planes]):
        kept = sills if room[2][2] > 0 else lintels
        if not kept or room[1] < kept[-1][1]:
            kept.append(room)
    for sill in sills:
        for lintel in lintels:
            if sill[0] + lintel[0] < -_SLACK and sill[1] + lintel[1] < -_SLACK:
                return ()
    return tuple([room[2] for room in sills + lintels])
