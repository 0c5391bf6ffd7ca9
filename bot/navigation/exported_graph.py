"""This module builds a navigation graph from the NAV and INGP lines of the server's handshake."""

from collections.abc import Iterator
from functools import lru_cache

from bot.navigation.gravity import downward, exported_gravity
from bot.navigation.legs import can_travel
from bot.navigation.lifts import centre_location
from bot.navigation.paths import MAPS_KEPT
from gamebots_client import Export, Vec
from gamebots_client import messages as m
from mapdata.body import GRAVITY, HALF_HEIGHT, RADIUS
from mapdata.graph import Kind, Link, NavGraph, Point

_SET_OFF_BY_RIDERS = "StandOpenTimed"  # the state of a lift that starts when a player stands on it


def exported_graph(export: Export, gravity: float | None = None) -> NavGraph:
    """Return the navigation graph of the links that a body can travel. Exports of one map give the same object.

    Args:
        export: The description of the map that the server sent in its handshake.
        gravity: The strongest gravity on the map, in Unreal units per second squared. By default it is taken from the
            export.
    """
    links = exported_links(export, gravity or exported_gravity(export) or GRAVITY)
    return _graph(tuple(exported_points(export).values()), tuple(links))


@lru_cache(MAPS_KEPT)
def _graph(points: tuple[Point, ...], links: tuple[Link, ...]) -> NavGraph:
    by_id = {point.id: point for point in points}
    known = (link for link in links if link.source in by_id and link.target in by_id)
    return NavGraph(points, (link for link in known if can_travel(link, by_id)))


def exported_points(export: Export) -> dict[str, Point]:
    """Return the navigation points by id, with each lift's centre at the place where the lift rests."""
    movers = {mover.id: mover for mover in export.movers}
    return {
        point.id: _point(point, point.location, movers.get(point.mover or ""))
        for point in export.nav_points
        if point.location
    }


def exported_links(export: Export, gravity: float) -> Iterator[Link]:
    """Yield every link, usable or not. Each has the map's `gravity`, unless it was built for a lower one."""
    for source, link in export.links:
        yield Link(
            source,
            link.id,
            link.flags,
            link.needed_jump,
            bool(link.force_double_jump),
            bool(link.only_translocator),
            link.collision_r or RADIUS,  # a link that gives no size is assumed to be wide enough
            link.collision_h or HALF_HEIGHT,
            min(gravity, downward(link.calculated_gravity_z) or gravity),
        )


def _point(point: m.NavPoint, location: Vec, mover: m.Mover | None) -> Point:
    marks = (
        (point.inv_spot, Kind.ITEM),
        (point.player_start, Kind.START),
        (point.door, Kind.DOOR),
        (point.lift_center, Kind.LIFT_CENTRE),
        (point.lift_exit, Kind.LIFT_EXIT),
        (point.jump_spot or point.jump_dest, Kind.JUMP_SPOT),
        (point.jump_pad, Kind.JUMP_PAD),
        (point.teleporter, Kind.TELEPORTER),
    )
    kind = next((kind for marked, kind in marks if marked), Kind.PATH)
    called = False
    if kind is Kind.LIFT_CENTRE and mover:
        called = mover.state not in ("", _SET_OFF_BY_RIDERS)
        if mover.base_pos and point.lift_offset:  # the export shows a lift wherever it happens to be
            location = centre_location(mover.base_pos, point.lift_offset)
    return Point(point.id, location, kind, point.mover or None, point.lift_offset, bool(point.lift_jump_exit), called)
