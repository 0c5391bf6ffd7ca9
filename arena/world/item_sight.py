"""This module works out in advance from where each item can be seen, so that a batch seldom has to trace a line.

The method is beam tracing. Beams are followed outwards from the item through the portals between cells. Each beam is
bounded at its sides by two bearings. Below and above, it is bounded by planes through the item and the lower edges
(sills) and upper edges (lintels) of the portals that it has passed. A batch tests only the items that may lie in its
view cone, which are listed by square of the ground and sector of the yaw.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import asin, atan2, cos, floor, hypot, pi, radians, remainder, sin, tau

from arena.rules import ALL_ROUND, CONE_DEGREES
from gamebots_client import Vec
from mapdata.angles import RADIANS_PER_ROT
from mapdata.space import Cell, Space

_SLACK = 1e-3
_GRAZING = 200.0  # a line's height over a sill times its length; with less room than this, it is traced
_MOST_CROSSINGS = 5000  # for one item; past it, every line to the item is traced
_SQUARE = 256.0
_SQUARE_RADIUS = 0.71 * _SQUARE
_SECTORS = 16  # the number of sectors into which a full turn of yaw is divided
_SECTOR = 65536 / _SECTORS
_STEEP = 4500.0  # a cone with less pitch than this lies within `_SECTOR_REACH` of its sector's middle
_SECTOR_REACH = asin(sin(radians(CONE_DEGREES / 2)) / cos(_STEEP * RADIANS_PER_ROT)) + pi / _SECTORS


Beam = tuple[float, float, tuple[Vec, ...], bool]
"""A beam holds its first and last bearing from the item in radians, its bounding planes, and whether it is sure.

Each plane is a normal that points into the beam. A beam is not sure if a lift or a door may be in the way. It is a
plain tuple, because that unpacks faster than a named one.
"""

_UNSURE: Beam = (-pi, pi, (), False)
Candidate = tuple[int, Vec, list[Beam]]  # the index of a place, the place, and its beams


class ItemSight:
    """An `ItemSight` holds, for each cell of a space, the beams that reach it from each of the given places."""

    def __init__(self, space: Space, places: tuple[Vec, ...]) -> None:
        self._in_cell: dict[Cell, list[Candidate]] = {cell: [] for cell in space.cells}
        self._in_square: dict[tuple[Cell, int, int], list[list[Candidate]]] = {}
        for index, place in enumerate(places):
            for cell, beams in _follow_beams(space, place).items():
                self._in_cell[cell].append((index, place, _merged(beams)))

    def candidates(self, cell: Cell, eye: Vec, pitch: float, yaw: float) -> list[Candidate]:
        """Return every place that might be both in the view cone and in sight of `eye`, which lies in `cell`."""
        square = cell, floor(eye[0] / _SQUARE), floor(eye[1] / _SQUARE)
        sectors = self._in_square.get(square) or self._sort_by_sector(square)
        return sectors[floor(yaw / _SECTOR) % _SECTORS if -_STEEP < pitch < _STEEP else -1]

    def _sort_by_sector(self, square: tuple[Cell, int, int]) -> list[list[Candidate]]:
        """List the candidates for each sector of yaw from one square of the ground. A last list has them all."""
        cell, column, row = square
        sectors = self._in_square[square] = [[] for _ in range(_SECTORS + 1)]
        for index, place, beams in self._in_cell[cell]:
            x, y = (column + 0.5) * _SQUARE - place[0], (row + 0.5) * _SQUARE - place[1]
            bearing, distance = atan2(y, x), hypot(x, y)
            spread = asin(_SQUARE_RADIUS / distance) if distance > _SQUARE_RADIUS else pi
            if crossing := [beam for beam in beams if _crosses(beam, bearing, spread)]:
                candidate = index, place, crossing
                reach = spread + _SECTOR_REACH if distance > ALL_ROUND + _SQUARE_RADIUS else pi
                for sector in *_sectors_within(bearing + pi, reach), -1:
                    sectors[sector].append(candidate)
        return sectors


item_sight = lru_cache(maxsize=8)(ItemSight)  # matches on one map share it


def is_in_sight(beams: list[Beam], x: float, y: float, z: float) -> bool | None:
    """Return whether an item is in sight of the point at this offset from it, or None if only a trace can tell."""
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


def _merged(beams: list[Beam]) -> list[Beam]:
    """Join the beams that touch and that differ only in their bearings."""
    merged: list[Beam] = []
    for first, last, planes, sure in sorted(beams, key=lambda beam: (beam[2:], beam[0])):
        if merged and merged[-1][2:] == (planes, sure) and first <= merged[-1][1]:
            before = merged.pop()
            first, last = before[0], max(last, before[1])
        merged.append((first, last, planes, sure))
    return merged


def _crosses(beam: Beam, bearing: float, spread: float) -> bool:
    first, last, _, _ = beam
    return abs(remainder((first + last) / 2 - bearing, tau)) <= (last - first) / 2 + spread


def _sectors_within(bearing: float, reach: float) -> list[int]:
    """Return the sectors whose middles are within `reach` of a bearing."""
    first, last = (floor(edge * _SECTORS / tau + 0.5) for edge in (bearing - reach, bearing + reach))
    return [sector % _SECTORS for sector in range(first, last)[:_SECTORS]]


def _follow_beams(space: Space, place: Vec) -> dict[Cell, list[Beam]]:
    """Trace beams from a place through the portals, and return those that reach each cell."""
    reached: dict[Cell, list[Beam]] = {}
    start = space.cell_at(place)
    pending: list[tuple[Cell, Beam]] = [(start, (-pi, pi, (), True))] if start else []
    for _ in range(_MOST_CROSSINGS if start else 0):
        if not pending:
            return reached
        cell, (first, last, passed, sure) = pending.pop()
        sure = sure and cell.mover < 0
        beam = first, last, passed, sure
        reached.setdefault(cell, []).append(beam)
        for nx, ny, offset, portals in cell.sides:
            gap, abreast = offset - nx * place[0] - ny * place[1], nx * place[1] - ny * place[0]
            for low, high, beyond in portals if gap >= -_SLACK else ():
                left, right = low - abreast, high - abreast
                if gap > _SLACK:
                    opens = atan2(ny * gap + nx * left, nx * gap - ny * left)
                    shuts = atan2(ny * gap + nx * right, nx * gap - ny * right)
                    for first, last in _overlaps(beam, opens, shuts):
                        planes = [*passed, *_portal_planes(place, (nx, ny, gap), cell, beyond)]
                        if (tightest := _tightest(planes, first, last)) is not None:
                            pending.append((beyond, (first, last, tightest, sure)))
                elif left <= 0 <= right and _UNSURE not in reached.get(beyond, ()):  # the item lies in the portal
                    pending.append((beyond, _UNSURE))
    return {cell: [_UNSURE] for cell in space.cells}


def _overlaps(beam: Beam, opens: float, shuts: float) -> Iterator[tuple[float, float]]:
    """Yield the part of a beam between two bearings, in two pieces if the range wraps round at pi."""
    least, most, _, _ = beam
    for first, last in [(opens, shuts)] if opens <= shuts else [(opens, pi), (-pi, shuts)]:
        if first < most and least < last and first < last:
            yield max(first, least), min(last, most)


def _portal_planes(place: Vec, side: Vec, cell: Cell, beyond: Cell) -> Iterator[Vec]:
    """Yield the planes through the item and a portal's two floors and its lintel.

    `side` is the portal's normal and its distance from the item. A floor or ceiling that runs straight on gives no
    plane, because a line that clears it at both its ends also clears it here.
    """
    (x, y, z), (nx, ny, gap) = place, side
    if cell.floor != beyond.floor:
        for a, b, c in cell.floor, beyond.floor:
            height = z - (a * x + b * y + c)
            yield height * nx - gap * a, height * ny - gap * b, gap
    if cell.ceiling != beyond.ceiling:
        headroom = min(cell.ceiling, beyond.ceiling) - z
        yield headroom * nx, headroom * ny, -gap


def _tightest(planes: Iterable[Vec], first: float, last: float) -> tuple[Vec, ...] | None:
    """Return the planes that are not redundant between two bearings, or None if they leave no room for a beam."""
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
                return None
    return tuple([room[2] for room in sills + lintels])
