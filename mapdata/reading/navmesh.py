"""This module reads a floor from one of Pogamut's `.navmesh` files, and places starts and items on it at random.

A line is either `v X Y Z`, which is a vertex, or `p I J K ...`, which is a convex polygon. Coarse ground or a roof that
spans the whole mesh is skipped. Ceilings are put 600 uu up, or just under the next floor. A larger floor gets more
starts and items.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, cycle, islice, pairwise

from mapdata.body import HALF_HEIGHT
from mapdata.catalogue import STARTING_WEAPONS, WEAPONS
from mapdata.graph import Kind, Vector
from mapdata.level import MAX_COORDINATE, Level, MapError
from mapdata.reading.builder import Builder
from mapdata.reading.waypoints import Spot, has_clearance
from mapdata.space import Cell, Plane, Space, signed_area

MAX_POLYGONS = 30_000

_ROUGHNESS = 14.0  # a polygon that is flat to within this stays one cell
_HEADROOM = 600.0  # the mesh has no ceilings, so they are put this high, or under the next floor
_LEAST_HEADROOM = 2 * HALF_HEIGHT + 24
_MOSTLY = 2 / 3
_COARSE = 70_000.0  # square units; the polygons of the ground outside are at least this large on average
_LEAST_ARENA = 500_000.0  # square units; a smaller part is a ledge or the top of a crate
_SUPPLIES = ("health_pack", "shield", "health_pack", "health_vial", "health_vial", "super_shield", "udamage")

_Polygon = tuple[int, ...]  # vertex numbers, anticlockwise


def read_navmesh(data: bytes, name: str, seed: int) -> Level:
    """Return a level called `name` from the bytes of a `.navmesh` file, with its starts and items placed by `seed`."""
    vertices, polygons = _parse(data)
    floor = _main_floor(polygons, vertices)
    pieces = [piece for polygon in floor for piece in _flat_pieces(polygon, vertices)]
    ceilings = _ceilings(pieces, vertices)
    # The mesh already keeps a body's radius from the walls, so it serves both sight and bodies.
    space = _space(pieces, vertices, ceilings)
    body_space = _space(pieces, vertices, [ceiling - 2 * HALF_HEIGHT for ceiling in ceilings])

    builder, rng = Builder(name, space, body_space), random.Random(seed)
    size = min(400, round(sum(cell.area for cell in space.cells) / 1e6))  # in millions of square units
    taken: list[Vector] = []
    for spot in _scatter(body_space, min(16, 4 + size), rng, taken):
        builder.point(spot, Kind.START)
    weapons = [key for key in WEAPONS if key not in STARTING_WEAPONS]
    keys = weapons + [f"{key}_ammo" for key in islice(cycle(weapons), len(weapons) + size)]
    keys += islice(cycle(_SUPPLIES), len(_SUPPLIES) + size)
    rng.shuffle(keys)
    for key, spot in zip(keys, _scatter(body_space, len(keys), rng, taken), strict=True):
        builder.item(spot, key)
    level = builder.finish(lambda spot, problem: None)  # a spot that proves out of reach is left out
    note = (
        f"{name} uses {len(floor) / len(polygons):.0%} of its mesh's polygons and "
        f"{_area(floor, vertices) / _area(polygons, vertices):.0%} of its area, as one connected floor; "
        "its starts and items are not the real ones"
    )
    return replace(level, notes=(note,))


def _parse(data: bytes) -> tuple[list[Vector], list[_Polygon]]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MapError(
            "it is not UTF-8 text; use the plain-text .navmesh file, not a processed or binary one"
        ) from None
    vertices: list[Vector] = []
    polygons: list[_Polygon] = []
    for number, line in enumerate(text.splitlines(), 1):
        word, *fields = line.lower().split() or ["#"]
        try:
            if word == "v":
                x, y, z = map(float, fields)
                if not all(abs(value) <= MAX_COORDINATE for value in (x, y, z)):
                    raise ValueError
                vertices.append((x, y, z))
            elif word == "p":
                polygon = tuple(map(int, fields))
                if not 3 <= len(polygon) <= 32 or not all(0 <= index < len(vertices) for index in polygon):
                    raise ValueError
                polygons.append(polygon)
            elif not word.startswith("#"):
                raise ValueError
        except ValueError:
            raise MapError(
                f"line {number}: expected `v X Y Z` with decimal points, or `p I J K ...` with the numbers (from 0) "
                f"of earlier vertices, but found {line[:60]!r}"
            ) from None
        if len(polygons) > MAX_POLYGONS:
            raise MapError(f"it has more than {MAX_POLYGONS:,} polygons, which is the limit; use a smaller mesh")
    areas = [signed_area([vertices[index][:2] for index in polygon]) for polygon in polygons]
    polygons = [p if area > 0 else p[::-1] for p, area in zip(polygons, areas, strict=True) if abs(area) >= 1]
    if not polygons:
        raise MapError("it has no polygons; expected lines of `v X Y Z`, then lines of `p I J K ...`")
    return vertices, polygons


def _edges(polygon: _Polygon) -> Iterator[tuple[int, int]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def _main_floor(polygons: list[_Polygon], vertices: list[Vector]) -> list[_Polygon]:
    """Return the connected part with the most polygons, unless it is bare ground or a roof outside the map's walls.

    Such ground is mostly level, stretches across the whole mesh, and has far larger polygons than the rooms do.
    """
    parts = sorted(_parts(polygons), key=len, reverse=True)
    whole = _extent(polygons, vertices)

    def is_wide_and_level(part: list[_Polygon]) -> bool:
        return _extent(part, vertices) >= _MOSTLY * whole and _level_share(part, vertices) >= _MOSTLY

    rooms = next((part for part in parts if not is_wide_and_level(part)), None)
    if rooms is None or (area := _area(rooms, vertices)) < _LEAST_ARENA:
        return parts[0]
    coarse = max(_COARSE, 2 * area / len(rooms))
    return next(part for part in parts if _area(part, vertices) / len(part) < coarse)


def _parts(polygons: list[_Polygon]) -> Iterator[list[_Polygon]]:
    owners = {edge: polygon for polygon in polygons for edge in _edges(polygon)}
    seen: set[_Polygon] = set()
    for first in polygons:
        if first in seen:
            continue
        seen.add(first)
        part = [first]
        for polygon in part:
            for start, end in _edges(polygon):
                if (other := owners.get((end, start))) and other not in seen:
                    seen.add(other)
                    part.append(other)
        yield part


def _area(polygons: list[_Polygon], vertices: list[Vector]) -> float:
    return sum(signed_area([vertices[index][:2] for index in polygon]) for polygon in polygons)


def _extent(polygons: list[_Polygon], vertices: list[Vector]) -> float:
    """Return the area of the rectangle that bounds some polygons."""
    xs, ys, _ = zip(*(vertices[index] for polygon in polygons for index in polygon), strict=True)
    return float((max(xs) - min(xs)) * (max(ys) - min(ys)))


def _level_share(polygons: list[_Polygon], vertices: list[Vector]) -> float:
    """Return the greatest share of some polygons' area that lies at about one height."""
    areas: dict[int, float] = defaultdict(float)
    for polygon in polygons:
        height = sum(vertices[index][2] for index in polygon) / len(polygon)
        areas[round(height / _ROUGHNESS)] += _area([polygon], vertices)
    return max(sum(areas.get(band + i, 0.0) for i in (-1, 0, 1)) for band in areas) / sum(areas.values())


def _plane(corners: list[Vector]) -> Plane:
    """Return the plane that fits a polygon best, by Newell's method."""
    nx = ny = nz = 0.0
    for (x0, y0, z0), (x1, y1, z1) in zip(corners, corners[1:] + corners[:1], strict=True):
        nx, ny, nz = nx + (y0 - y1) * (z0 + z1), ny + (z0 - z1) * (x0 + x1), nz + (x0 - x1) * (y0 + y1)
    a, b = -nx / nz, -ny / nz
    return a, b, sum(z - a * x - b * y for x, y, z in corners) / len(corners)


def _flat_pieces(polygon: _Polygon, vertices: list[Vector]) -> list[_Polygon]:
    """Cut a warped polygon, such as one on stairs, along its shortest diagonal until each piece is flat."""
    corners = [vertices[index] for index in polygon]
    a, b, c = _plane(corners)
    if all(abs(a * x + b * y + c - z) <= _ROUGHNESS for x, y, z in corners):
        return [polygon]
    diagonals = [(i, j) for j in range(len(polygon)) for i in range(j - 1)]
    for i, j in sorted(diagonals, key=lambda ends: math.dist(corners[ends[0]], corners[ends[1]])):
        halves = polygon[i : j + 1], polygon[j:] + polygon[: i + 1]
        if all(signed_area([vertices[index][:2] for index in half]) >= 1 for half in halves):
            return [piece for half in halves for piece in _flat_pieces(half, vertices)]
    return [polygon]


def _ceilings(pieces: list[_Polygon], vertices: list[Vector]) -> list[float]:
    """Return a ceiling for each piece that is low enough that nobody sees through the floor above."""
    tops = [max(vertices[index][2] for index in piece) + _ROUGHNESS for piece in pieces]
    ceilings = [top + _HEADROOM for top in tops]
    space = _space(pieces, vertices, ceilings)
    numbers = {cell: number for number, cell in enumerate(space.cells)}
    for cell in space.cells:
        cx, cy, _ = cell.centre
        for x, y in [(cx, cy), *((cx + (x - cx) * 0.9, cy + (y - cy) * 0.9) for x, y in cell.corners)]:
            stack = space.cells_over(x, y)
            for upper, lower in pairwise(stack):
                if upper.height(x, y) - lower.height(x, y) > HALF_HEIGHT:
                    ceilings[numbers[lower]] = min(ceilings[numbers[lower]], upper.height(x, y) - _ROUGHNESS)
    return [max(ceiling, top + _LEAST_HEADROOM) for ceiling, top in zip(ceilings, tops, strict=True)]


def _space(pieces: list[_Polygon], vertices: list[Vector], ceilings: list[float]) -> Space:
    cells = []
    sides: dict[tuple[int, int], list[tuple[Cell, int]]] = defaultdict(list)
    for piece, ceiling in zip(pieces, ceilings, strict=True):
        edges = [(start, end) for start, end in _edges(piece) if vertices[start][:2] != vertices[end][:2]]
        cell = Cell([vertices[start][:2] for start, _ in edges], _plane([vertices[i] for i in piece]), ceiling)
        cells.append(cell)
        for side, edge in enumerate(edges):
            sides[edge].append((cell, side))
    for (start, end), owners in sides.items():
        for other, _ in sides.get((end, start), ())[:1]:
            for cell, side in owners:
                cell.open_to(other, side, vertices[start][:2], vertices[end][:2])
    return Space(cells)


def _scatter(space: Space, count: int, rng: random.Random, taken: list[Vector]) -> Iterator[Spot]:
    """Yield spots that are spread over the floor, adding each to `taken`.

    Each is the best of a few random draws, by its clearance from walls and its distance from those already taken.
    """
    areas = list(accumulate(cell.area for cell in space.cells))

    def draw() -> Spot:
        cell = rng.choices(space.cells, cum_weights=areas)[0]
        (cx, cy, _), (x, y), share = cell.centre, rng.choice(cell.corners), 0.7 * rng.random()
        x, y = cx + (x - cx) * share, cy + (y - cy) * share
        return Spot((x, y, cell.height(x, y)), cell)

    def merit(spot: Spot) -> float:
        gap = min((math.dist(spot.feet, other) for other in taken), default=1.0)
        return gap if has_clearance(spot.cell, spot.feet) else gap / 3

    for _ in range(count):
        spot = max((draw() for _ in range(8)), key=merit)
        taken.append(spot.feet)
        yield spot
