"""This module writes a level's floors as a .navmesh file, on which Pogamut's bots plan their paths.

A line is `v X Y Z`, a vertex, or `p I J K ...`, a convex polygon that goes clockwise. Two polygons are neighbours only
if they share both vertex numbers of an edge. So a tile gets a vertex wherever a neighbour's edge ends on its own, and
the vertices on either side of a step become one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean

from mapdata import Level, MapError
from mapdata.body import STEP_HEIGHT
from mapdata.graph import Vector
from mapdata.space import Cell, Corner, Side
from membot.maps.tiles import place_on, tiles_of, where_positive

_DECIMALS = 2
_NARROWEST = 0.5  # two tiles are neighbours only if they share an edge at least this long
_SNAP = 0.1  # an end of a portal that is so near to a corner is that corner
_FLAT = 0.01  # heights that differ by less than this count as equal

_Line = tuple[float, float, float]  # a side's normal and offset, rounded
_Node = tuple[Cell, Corner]  # a vertex, as one tile has it


def navmesh_of(level: Level, cells: Iterable[Cell]) -> bytes:
    """Return the content of a .navmesh file for these cells of the level's body space."""
    mesh = _Mesh(tiles_of(level, cells))
    numbers: dict[_Node, int] = {}
    polygons = [
        "p " + " ".join(str(numbers.setdefault(node, len(numbers))) for node in reversed(polygon))
        for polygon in mesh.polygons()
    ]
    if not polygons:
        raise MapError(f"{level.name} has no floor that is wide enough for a navmesh")
    vertices = ["v " + " ".join(f"{value:.{_DECIMALS}f}" for value in mesh.location(node)) for node in numbers]
    return "".join(line + "\n" for line in vertices + polygons).encode()


class _Mesh:
    """A `_Mesh` joins tiles wherever a body can run from one to another."""

    def __init__(self, tiles: dict[Cell, list[Cell]]) -> None:
        self._tiles = [tile for each in tiles.values() for tile in each]
        self._on_side: dict[tuple[Cell, int], set[Corner]] = defaultdict(set)  # the vertices that joins have made
        self._joined: set[tuple[Cell, frozenset[Corner]]] = set()  # the edges that have a neighbour
        self._same: dict[_Node, list[_Node]] = {}  # all the nodes of one vertex, of which the first stands for it
        on_line: dict[tuple[Cell, _Line], list[tuple[Cell, int]]] = defaultdict(list)
        for cell, own in tiles.items():
            for tile in own:
                for index, side in enumerate(tile.sides):
                    on_line[cell, _line(side, 1)].append((tile, index))
        for (cell, line), edges in on_line.items():
            side = edges[0][0].sides[edges[0][1]]
            if side[:2] < (0, 0):
                continue  # each join is made once, from its other side
            outer = [each for each in cell.sides if _line(each, 1) == line]
            for low, high, other in outer[0][3] if outer else [(-math.inf, math.inf, cell)]:
                for beyond in on_line.get((other, _line(side, -1)), ()):
                    for edge in edges:
                        self._join(edge, beyond, (low, high))

    def polygons(self) -> Iterator[list[_Node]]:
        """Yield the polygons, with their vertices in anticlockwise order.

        A tile that has gained vertices, or is bent at a step, is cut into triangles round its middle.
        """
        rings = {tile: self._ring(tile) for tile in self._tiles}
        uses = Counter(frozenset(self._nodes(tile, edge)) for tile, ring in rings.items() for edge in _edges(ring))
        for tile, ring in rings.items():
            places = []
            for start, end in _edges(ring):
                places.append(start)
                is_cliff = (tile, frozenset((start, end))) not in self._joined
                if is_cliff and uses[frozenset(self._nodes(tile, (start, end)))] > 1:  # steps join both of its ends
                    places.append(_rounded((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
            nodes = self._nodes(tile, places)
            bent = any(abs(z - tile.height(x, y)) > _FLAT for x, y, z in map(self.location, nodes))
            if len(nodes) == 3 or (len(nodes) == len(tile.corners) <= 6 and not bent):
                yield nodes
            else:
                middle = tile, _rounded(*tile.centre[:2])
                yield from ([middle, *self._nodes(tile, edge)] for edge in _edges(places))

    def location(self, node: _Node) -> Vector:
        """Return where a vertex is. One that joins the two sides of a step lies half way up the step."""
        return *node[1], fmean(tile.height(*place) for tile, place in self._same.get(node, [node]))

    def _join(self, own: tuple[Cell, int], beyond: tuple[Cell, int], portal: tuple[float, float]) -> None:
        """Join two tiles' sides along the part of a portal that they share, and in which a body can cross."""
        (tile, index), (other, _) = own, beyond
        nx, ny, offset, _ = tile.sides[index]
        first, second = ({nx * y - ny * x: (x, y) for x, y in _ends(*edge)} for edge in (own, beyond))
        stretch = max(min(first), min(second), portal[0]), min(max(first), max(second), portal[1])
        margins: tuple[Callable[[float, float], float], ...] = (  # a body can cross where none is negative
            lambda x, y: STEP_HEIGHT + _FLAT - tile.height(x, y) + other.height(x, y),
            lambda x, y: STEP_HEIGHT + _FLAT + tile.height(x, y) - other.height(x, y),
            lambda x, y: other.ceiling - tile.height(x, y),
            lambda x, y: tile.ceiling - other.height(x, y),
        )
        for margin in margins:
            if stretch[1] - stretch[0] < _NARROWEST:
                return
            stretch = where_positive(stretch, *(margin(*place_on(nx, ny, offset, end)) for end in stretch)) or (0, 0)
        if stretch[1] - stretch[0] < _NARROWEST:
            return
        corners, places = first | second, []
        for end in stretch:
            nearest = min(corners, key=lambda along: abs(along - end))
            place = corners[nearest] if abs(nearest - end) < _SNAP else place_on(nx, ny, offset, round(end, 1))
            places.append(_rounded(*place))
        for edge in own, beyond:
            self._on_side[edge].update(places)
            self._joined.add((edge[0], frozenset(places)))
        for place in places:
            self._merge((tile, place), (other, place))

    def _merge(self, one: _Node, other: _Node) -> None:
        ours, theirs = self._same.setdefault(one, [one]), self._same.get(other, [other])
        if ours is not theirs:
            ours += theirs
            self._same.update(dict.fromkeys(theirs, ours))

    def _ring(self, tile: Cell) -> list[Corner]:
        """Return a tile's corners in order, and between them the vertices that joins have made."""
        ring: list[Corner] = []
        for index, corner in enumerate(tile.corners):
            start = _rounded(*corner)
            ring += sorted({start, *self._on_side[tile, index]}, key=lambda place: math.dist(place, start))
        return list(dict.fromkeys(ring))

    def _nodes(self, tile: Cell, places: Iterable[Corner]) -> list[_Node]:
        return [self._same.get((tile, place), [(tile, place)])[0] for place in places]


def _line(side: Side, sign: int) -> _Line:
    """Return the line that a side lies on. With a `sign` of -1, return it as the tiles beyond that side have it."""
    nx, ny, offset, _ = side
    return round(sign * nx, 6), round(sign * ny, 6), round(sign * offset, 3)


def _ends(tile: Cell, side: int) -> tuple[Corner, Corner]:
    return tile.corners[side], tile.corners[(side + 1) % len(tile.corners)]


def _edges(ring: list[Corner]) -> Iterator[tuple[Corner, Corner]]:
    return zip(ring, [*ring[1:], ring[0]], strict=True)


def _rounded(x: float, y: float) -> Corner:
    return round(x, _DECIMALS) + 0.0, round(y, _DECIMALS) + 0.0  # never -0.0
