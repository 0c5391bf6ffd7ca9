"""This module takes from a server's export all that a copy of its map needs."""

import math
from collections import Counter

import msgspec

from bot.navigation.exported_graph import exported_links, exported_points
from bot.navigation.gravity import exported_gravity
from gamebots_client import Export, Vec
from mapdata import MapError
from mapdata.body import GRAVITY
from mapdata.catalogue import pickup_by_class
from mapdata.graph import Kind, Link, Point
from mapdata.level import MAX_COORDINATE, WILDCARD_KEYS, Base, Item
from membot.surveying.columns import SPACING
from membot.text import printable

MAX_POINTS = 5000
MAX_COLUMNS = 250_000
MARGIN = 600.0  # how far the copy reaches beyond the outermost points, and below the lowest
_SKY = 800.0  # and how far above the highest


class Timing(msgspec.Struct, frozen=True):
    """A `Timing` says how fast a lift or a door works.

    Attributes:
        move: The seconds that it takes to travel, or 0 if they are to be worked out from the distance.
        wait: The seconds for which it stays open.
    """

    move: float = 0.0
    wait: float = 1.5


class Outline(msgspec.Struct, frozen=True):
    """An `Outline` is what the export says of a map. It has no walls, and nothing that changes during a match.

    Attributes:
        name: The map's name.
        points: The navigation points, by id.
        links: The navigation links between them.
        items: The items that the arena knows.
        movers: The timing of each lift and door, by id.
        unknown_items: How many items there are of each class that the arena lacks.
        bases: The flag bases, in capture the flag.
        gravity: The downward gravity in units a second squared, or None if the export does not show it.
    """

    name: str
    points: dict[str, Point]
    links: list[Link]
    items: list[Item]
    movers: dict[str, Timing]
    unknown_items: dict[str, int]
    bases: tuple[Base, ...] = ()
    gravity: float | None = None

    def bounds(self) -> tuple[Vec, Vec]:
        """Return the lowest and the highest corner of the box that is copied."""
        xs, ys, zs = zip(*(point.location for point in self.points.values()), strict=True)
        low = min(xs) - MARGIN, min(ys) - MARGIN, min(zs) - MARGIN
        return low, (max(xs) + MARGIN, max(ys) + MARGIN, max(zs) + _SKY)

    def is_same_map(self, other: "Outline") -> bool:
        """Return whether two outlines have the same name and points. The points on lifts may have moved."""
        return (self.name, self.points.keys()) == (other.name, other.points.keys()) and all(
            point.kind is Kind.LIFT_CENTRE or math.dist(point.location, other.points[name].location) < 1
            for name, point in self.points.items()
        )


def outline_of(export: Export) -> Outline:
    """Return an export's outline. Raise `MapError` if the export is not enough for a map, or the map is too large."""
    gravity = exported_gravity(export)
    if len(export.nav_points) > MAX_POINTS:
        raise MapError(f"the map has {len(export.nav_points):,} points, and the limit for a copy is {MAX_POINTS:,}")
    points = exported_points(export)
    if not any(point.kind is Kind.START for point in points.values()):
        raise MapError("the export has no player starts; the server needs bExportNavPoints=True in GameBots2004.ini")
    if not all(abs(value) <= MAX_COORDINATE for point in points.values() for value in point.location):
        raise MapError("the export has a point outside the game's world")
    items, unknown = [], Counter[str]()
    for item in export.items:
        if not item.dropped:
            marker = item.nav_point_id if item.nav_point_id in points else None
            if ".wildcardbase" in item.id.lower():
                items.append(Item(item.id, WILDCARD_KEYS[0], item.location, marker or "", wildcard=True))
            elif pickup := pickup_by_class(item.type):
                items.append(Item(item.id, pickup.key, item.location, marker or ""))
            else:
                unknown[printable(item.type)] += 1
    outline = Outline(
        export.game.level or next(iter(points)).partition(".")[0],
        points,
        [
            link
            for link in exported_links(export, gravity or GRAVITY)
            if link.source in points and link.target in points
        ],
        items,
        {mover.id: Timing(max(0.0, mover.move_time), mover.open_time) for mover in export.movers},
        dict(unknown),
        _bases(export, points),
        gravity,
    )
    low, high = outline.bounds()
    width, depth = high[0] - low[0], high[1] - low[1]
    if width * depth > MAX_COLUMNS * SPACING**2:
        side = math.sqrt(MAX_COLUMNS) * SPACING
        raise MapError(
            f"{printable(outline.name)} covers {width:,.0f} x {depth:,.0f} units, and the limit for a copy is the "
            f"area of {side:,.0f} x {side:,.0f}; choose a smaller map"
        )
    return outline


def _bases(export: Export, points: dict[str, Point]) -> tuple[Base, ...]:
    """Return the flag bases, which a server gives only in capture the flag. A team with no starts may use any."""
    red, blue = export.game.red_base_location, export.game.blue_base_location
    if red is None or blue is None:
        return ()
    teams = {p.id: p.team_number for p in export.nav_points if p.id in points and points[p.id].kind is Kind.START}
    return tuple(
        Base(location, tuple(start for start in teams if teams[start] == team) or tuple(teams))
        for team, location in enumerate((red, blue))
    )
