"""The handshake's NAV and INGP lines as a graph."""

from gamebots_client import Export, Vec
from gamebots_client import messages as m
from mapdata.body import HALF_HEIGHT, RADIUS
from mapdata.graph import Kind, Link, NavGraph, Point


def exported_graph(export: Export) -> NavGraph:
    points = (_point(point, point.location) for point in export.nav_points if point.location)
    links = (
        Link(
            source,
            link.id,
            link.flags,
            link.needed_jump,
            bool(link.force_double_jump),
            bool(link.only_translocator),
            link.collision_r or RADIUS,  # a link that gives no size is taken to fit
            link.collision_h or HALF_HEIGHT,
        )
        for source, link in export.links
    )
    return NavGraph(points, links)


def _point(point: m.NavPoint, location: Vec) -> Point:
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
    return Point(point.id, location, kind, point.mover or None, point.lift_offset, bool(point.lift_jump_exit))
