"""A leg is one straight piece of a route. This module decides how each is travelled: by running, jumping and so on."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from bot.navigation.jumps import can_rise, can_run_off
from gamebots_client import Vec
from mapdata.graph import JUMP, WALK, Kind, Link, NavGraph, Point

STEP = 35.0  # the greatest height that a body walks up or down without jumping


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
    """A `Leg` is a straight piece of a route from `start` to `end`, with the `way` in which it is travelled."""

    start: Vec
    end: Vec
    way: Way = "run"
    link: Link | None = None  # None for a leg that is not a link of the graph

    def gap(self, location: Vec) -> float:
        """Return the horizontal distance from `location` to the leg."""
        x, y, _ = self.start
        end_x, end_y, _ = self.end
        dx, dy, px, py = end_x - x, end_y - y, location[0] - x, location[1] - y
        share = (px * dx + py * dy) / (dx * dx + dy * dy or 1.0)
        share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
        return math.hypot(px - dx * share, py - dy * share)


def leg_of(graph: NavGraph, link: Link) -> Leg:
    """Return the leg that travels a link of the graph."""
    source, target = graph.points[link.source], graph.points[link.target]
    way: Way = "teleport" if graph.teleports(link) else _way(link, source, target)
    return Leg(source.location, target.location, way, link)


def can_travel(link: Link, points: Mapping[str, Point]) -> bool:
    """Return whether a body can travel a link. It cannot if the link needs a higher jump than any that it has."""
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
    # Every link to a double-jump spot is marked so, even one that can be walked.
    if link.force_double_jump and (link.flags != WALK or can_rise(rise, link.gravity)):
        return "jump"
    if not link.flags & JUMP:
        return "run"
    distance = level_distance(source.location, target.location)
    return "drop" if rise < -STEP and can_run_off(distance, rise, link.gravity) else "jump"


def level_distance(a: Vec, b: Vec) -> float:
    """Return the horizontal distance between two locations."""
    return math.hypot(a[0] - b[0], a[1] - b[1])
