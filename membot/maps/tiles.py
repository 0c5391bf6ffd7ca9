"""This module cuts a level's floors into tiles for a navmesh, leaving out ground over which no path should lead."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from mapdata import Level
from mapdata.body import HALF_HEIGHT, RADIUS, STEP_HEIGHT
from mapdata.level import KillZone
from mapdata.space import Cell, Corner

_GRID = 256.0
_MOST_SQUARES = 4000  # a vast map gets a coarser grid
_MOST_BUCKETS = 32  # a hazard spans at most this many buckets of the spatial hash, along each axis
_THINNEST = 32.0  # no line of the grid cuts off less than this
_CLEARANCE = 2 * RADIUS  # a body can hang over a ledge by its radius, so this keeps one radius clear of the edge

_Range = tuple[float, float]
_Rectangle = tuple[_Range, _Range]
_Hazard = KillZone  # a box to keep out of


def tiles_of(level: Level, cells: Iterable[Cell]) -> dict[Cell, list[Cell]]:
    """Return the tiles of each of these cells of the body space. Tiles keep clear of ledges, kill zones and lifts.

    A cell that is not an axis-aligned rectangle comes from a navmesh, whose edges are all walls, and so it stays whole.
    """
    cells = [cell for cell in cells if cell.mover < 0 or not level.movers[cell.mover].is_lift]
    grid = max(_GRID, math.ceil(math.sqrt(sum(cell.area for cell in cells) / _MOST_SQUARES)))
    boxes = list(_hazards(level, cells))
    bucket = max([grid, *((high - low) / _MOST_BUCKETS for box in boxes for low, high in (box.x, box.y))])
    hazards: dict[tuple[int, int], list[_Hazard]] = defaultdict(list)
    for hazard in boxes:
        for square in _squares((hazard.x, hazard.y), bucket):
            hazards[square].append(hazard)
    tiles: dict[Cell, list[Cell]] = {}
    for cell in cells:
        if len(cell.sides) != 4 or any(nx and ny for nx, ny, _, _ in cell.sides):
            tiles[cell] = [cell]
            continue
        tiles[cell] = []
        for whole in product(*(_cut(extent, grid) for extent in _extents(cell.corners))):
            near = dict.fromkeys(hazard for square in _squares(whole, bucket) for hazard in hazards.get(square, ()))
            pieces = [(whole[0], whole[1])]
            for hazard in near:
                pieces = [rest for piece in pieces for rest in _without(piece, hazard, cell)]
            for (x0, x1), (y0, y1) in pieces:
                tiles[cell].append(Cell([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], cell.floor, cell.ceiling))
    return tiles


def place_on(nx: float, ny: float, offset: float, along: float) -> Corner:
    """Return the x and y of the place at a distance `along` a cell's side, measured as the side's portals are."""
    return nx * offset - ny * along, ny * offset + nx * along


def where_positive(stretch: _Range, first: float, last: float) -> _Range | None:
    """Return the part of a range in which a linear function, with these values at its ends, is not negative."""
    low, high = stretch
    if min(first, last) >= 0 or max(first, last) < 0:
        return stretch if first >= 0 else None
    zero = min(high, max(low, round(low + (high - low) * first / (first - last))))
    return (low, zero) if first >= 0 else (zero, high)


def _hazards(level: Level, cells: list[Cell]) -> Iterator[_Hazard]:
    """Yield a box round each kill zone and along each ledge."""
    for zone in level.kill_zones:
        yield _Hazard(_grown(zone.x, RADIUS), _grown(zone.y, RADIUS), zone.z)
    for cell in cells:
        for nx, ny, offset, portals in cell.sides:
            for low, high, other in portals:
                if other.mover >= 0 and level.movers[other.mover].is_lift:
                    continue  # a bot must get to the very edge of a lift
                ends = [place_on(nx, ny, offset, along) for along in (low, high)]
                drops = (cell.height(*end) - other.height(*end) - STEP_HEIGHT - 0.01 for end in ends)
                if ledge := where_positive((low, high), *drops):
                    ends = [place_on(nx, ny, offset, along) for along in ledge]
                    x, y = (_grown(extent, _CLEARANCE) for extent in _extents(ends))
                    lowest, highest = sorted(cell.height(*end) for end in ends)
                    # This touches a body whose feet are within a step of the ledge's own height.
                    yield _Hazard(x, y, (lowest + 2 * HALF_HEIGHT - STEP_HEIGHT + 1, highest + STEP_HEIGHT))


def _without(piece: _Rectangle, hazard: _Hazard, cell: Cell) -> list[_Rectangle]:
    """Return the rectangles that are left of a piece of the cell's floor when a hazard is cut out of it."""
    (x0, x1), (y0, y1) = piece
    west, east, south, north = max(x0, hazard.x[0]), min(x1, hazard.x[1]), max(y0, hazard.y[0]), min(y1, hazard.y[1])
    x, y = (west + east) / 2, (south + north) / 2
    if west >= east or south >= north or not hazard.holds((x, y, cell.height(x, y) + HALF_HEIGHT)):
        return [piece]
    rest = ((x0, west), (y0, y1)), ((east, x1), (y0, y1)), ((west, east), (y0, south)), ((west, east), (north, y1))
    return [(x, y) for x, y in rest if min(x[1] - x[0], y[1] - y[0]) >= 1]


def _extents(corners: Iterable[Corner]) -> list[_Range]:
    return [(min(values), max(values)) for values in zip(*corners, strict=True)]


def _grown(extent: _Range, margin: float) -> _Range:
    return round(extent[0] - margin), round(extent[1] + margin)


def _cut(extent: _Range, grid: float) -> list[_Range]:
    low, high = extent
    lines = range(math.ceil((low + _THINNEST) / grid), math.floor((high - _THINNEST) / grid) + 1)
    return list(pairwise([low, *(line * grid for line in lines), high]))


def _squares(extents: Iterable[_Range], grid: float) -> Iterator[tuple[int, int]]:
    columns, rows = (range(math.floor(low / grid), math.floor(high / grid) + 1) for low, high in extents)
    return product(columns, rows)
