"""This module describes what stays the same during a connection: the map's graph, items and floors."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot import KnownItem
from gamebots_client import Export, ServerKind, Vec
from gamebots_client import messages as m
from mapdata import BUNDLED, Level, load_map
from mapdata.body import STEP_HEIGHT
from mapdata.level import TEAMS
from mapdata.space import Cell
from membot.maps.floors import floors

Place = tuple[int, int, int]


class Item(NamedTuple):
    """An `Item` is a pickup as the page draws it. Its `kind` chooses the symbol."""

    place: Place
    kind: str
    label: str


class Floor(NamedTuple):
    """A `Floor` is one convex piece of ground, with the walls and ledges along its sides."""

    corners: list[Place]
    edges: list[tuple[int, int, int, int]]  # x and y of both ends of each wall or ledge


class Scene(NamedTuple):
    """A `Scene` is the map as the page draws it. It has floors and kill zones only if the map's file is known."""

    map: str
    server: ServerKind | None
    points: list[tuple[Place, str]]  # each with "lift", "jump pad", "teleporter", "door" or ""
    links: list[tuple[int, int]]  # pairs of indices into `points`
    items: list[Item]
    floors: list[Floor]
    kill_zones: list[tuple[float, ...]]  # the least and greatest x, then y
    bases: list[tuple[str, Place]]  # each with its team


def place(location: Vec) -> Place:
    """Return a location rounded to whole units."""
    x, y, z = location
    return round(x), round(y), round(z)


def item_of(known: KnownItem) -> Item:
    """Return an item that the bot knows, in the form that the page draws."""
    return Item(place(known.location), known.pickup.kind.value, known.pickup.label)


def scene_of(
    export: Export, server: ServerKind | None, items: Iterable[KnownItem], level: Level | None = None
) -> Scene:
    """Return the scene for the map that a server has exported.

    The floors are those of `level`, or else of the bundled map of that name, provided that it is the same map.
    """
    points = {point.id: (place(point.location), _kind(point)) for point in export.nav_points if point.location}
    numbers = {name: number for number, name in enumerate(points)}
    ends = ((numbers[a], numbers[link.id]) for a, link in export.links if a in numbers and link.id in numbers)
    candidates = level, load_map(export.game.level) if export.game.level in BUNDLED else None
    level = next((each for each in candidates if each and is_same_map(each, export)), None)
    bases = export.game.red_base_location, export.game.blue_base_location
    return Scene(
        export.game.level,
        server,
        list(points.values()),
        sorted({(min(pair), max(pair)) for pair in ends}),
        [item_of(item) for item in items],
        [_floor(cell) for cell in floors(level)] if level else [],
        [(*zone.x, *zone.y) for zone in level.kill_zones] if level else [],
        [(team, place(base)) for team, base in zip(TEAMS, bases, strict=True) if base],
    )


def _kind(point: m.NavPoint) -> str:
    kinds = {"lift": point.lift_center, "jump pad": point.jump_pad, "teleporter": point.teleporter, "door": point.door}
    return next((kind for kind, holds in kinds.items() if holds), "")


def is_same_map(level: Level, export: Export) -> bool:
    """Return whether a server's navigation points are those of `level`.

    Names are not compared, since another map may have the same one. Lifts are left out, since they move.
    """
    ours = level.graph.points
    theirs = [point for point in export.nav_points if not point.lift_center]
    same = [
        point.id in ours and point.location and math.dist(point.location[:2], ours[point.id].location[:2]) < 1
        for point in theirs
    ]
    return bool(same) and all(same)


def wrong_map_message(subject: str, level: Level) -> str:
    """Return the error for a map that `is_same_map` rejects. `subject` has a verb, as in "a.rec was"."""
    return f"{subject} not played on {level.name}: the navigation points differ. Name its own map."


def _floor(cell: Cell) -> Floor:
    return Floor([place((x, y, cell.height(x, y))) for x, y in cell.corners], list(_edges(cell)))


def _edges(cell: Cell) -> Iterator[tuple[int, int, int, int]]:
    """Yield the stretches of a cell's sides that cannot be walked across, each as the x and y of both ends."""
    following = [*cell.corners[1:], cell.corners[0]]
    for (nx, ny, offset, portals), first, last in zip(cell.sides, cell.corners, following, strict=True):

        def at(along: float, nx: float = nx, ny: float = ny, offset: float = offset) -> tuple[float, float]:
            return nx * offset - ny * along, ny * offset + nx * along

        start, end = sorted(nx * y - ny * x for x, y in (first, last))
        level = [
            (low, high)
            for low, high, other in portals
            if abs(other.height(*(middle := at((low + high) / 2))) - cell.height(*middle)) <= STEP_HEIGHT
        ]
        for low, high in [*sorted(level), (end, end)]:
            if low - start > 1:
                (x0, y0), (x1, y1) = at(start), at(low)
                yield round(x0), round(y0), round(x1), round(y1)
            start = max(start, high)
