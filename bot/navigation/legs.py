"""A route's straight pieces, and the way in which each is travelled."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from bot.navigation.jumps import can_rise, can_run_off
from gamebots_client import Vec
from mapdata.graph import JUMP, WALK, Kind, Link, NavGraph, Point

STEP = 35.0


Way = Literal[
    "run",
    "drop",
    "jump",
    "board",  # from a lift's exit to its centre
    "ride",  # from its centre to an exit
    "fly",  # thrown by a jump pad
    "teleport",
    "dodge",
]


class Leg(Struct, frozen=True, gc=False):
    start: Vec
    end: Vec
    way: Way = "run"
    link: Link | None = None  # None off the graph

    def gap(self, location: Vec) -> float:
        """How far `location` is from the leg, seen from above."""
        x, y, _ = self.start
        end_x, end_y, _ = self.end
        dx, dy, px, py = end_x - x, end_y - y, location[0] - x, location[1] - y
        share = (px * dx + py * dy) / (dx * dx + dy * dy or 1.0)
        share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
        return math.hypot(px - dx * share, py - dy * share)


def leg_of(graph: NavGraph, link: Link) -> Leg:
    source, target = graph.points[link.source], graph.points[link.target]
    way: Way = "teleport" if graph.teleports(link) else _way(link, source, target)
    return Leg(source.location, target.location, way, link)


def can_travel(link: Link, points: Mapping[str, Point]) -> bool:
    """False for a jump to a place that is higher than any jump goes."""
    source, target = points[link.source], points[link.target]
    return can_rise(target.location[2] - source.location[2], link.gravity) or _way(link, source, target) != "jump"


def _way(link: Link, source: Point, target: Point) -> Way:
    if target.kind is Kind.LIFT_CENTRE:
        return "board"
    if source.kind is Kind.LIFT_CENTRE:
        return "ride"
    if source.kind is Kind.JUMP_PAD:
        return "fly"
    rise = target.location[2] - source.location[2]
    if link.needed_jump and link.needed_jump[2] > 0:
        return "jump"
    if link.force_double_jump and (
        link.flags != WALK or can_rise(rise, link.gravity)
    ):  # every link to such a spot says so
        return "jump"
    if not link.flags & JUMP:
        return "run"
    distance = level_distance(source.location, target.location)
    return "drop" if rise < -STEP and can_run_off(distance, rise, link.gravity) else "jump"


def level_distance(a: Vec, b: Vec) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])
