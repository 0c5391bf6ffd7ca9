"""A route's straight pieces, and the way in which each is travelled."""

import math
from enum import Enum, auto
from typing import NamedTuple

from gamebots_client import Vec, commands
from mapdata.graph import JUMP, Kind, Link, NavGraph

RUN_SPEED = 440.0
GRAVITY = 950.0
_JUMP_SPEED = 340.0
_SECOND_JUMP_SPEEDS = (200.0, 300.0, 415.0)
_SECOND_JUMP_DELAY = 0.4  # just past the top of the first
_STEP = 35.0
_LEDGE_CLEARANCE = 20.0
_SPARE_RANGE = 0.9  # the share of a jump's range that is counted on


class Way(Enum):
    RUN = auto()
    DROP = auto()
    JUMP = auto()
    BOARD = auto()  # from a lift's exit to its centre
    RIDE = auto()  # from its centre to an exit
    FLY = auto()  # thrown by a jump pad
    TELEPORT = auto()
    DODGE = auto()


class Leg(NamedTuple):
    start: Vec
    end: Vec
    way: Way = Way.RUN
    link: Link | None = None  # None off the graph

    def gap(self, location: Vec) -> float:
        """How far `location` is from the leg, seen from above."""
        x, y, _ = self.start
        dx, dy = self.end[0] - x, self.end[1] - y
        px, py = location[0] - x, location[1] - y
        share = min(max((px * dx + py * dy) / (dx * dx + dy * dy or 1.0), 0.0), 1.0)
        return math.hypot(px - dx * share, py - dy * share)


def leg_of(graph: NavGraph, link: Link) -> Leg:
    source, target = graph.points[link.source], graph.points[link.target]
    if target.kind is Kind.LIFT_CENTRE:
        way = Way.BOARD
    elif source.kind is Kind.LIFT_CENTRE:
        way = Way.RIDE
    elif source.kind is Kind.JUMP_PAD:
        way = Way.FLY
    elif graph.teleports(link):
        way = Way.TELEPORT
    elif link.force_double_jump or (link.needed_jump and link.needed_jump[2] > 0):
        way = Way.JUMP
    elif link.flags & JUMP:
        way = Way.DROP if target.location[2] < source.location[2] - _STEP else Way.JUMP
    else:
        way = Way.RUN
    return Leg(source.location, target.location, way, link)


def level_distance(a: Vec, b: Vec) -> float:
    return math.hypot(a[0] - b[0], a[1] - b[1])


HIGHEST_JUMP = commands.Jump(True, _SECOND_JUMP_DELAY, _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])
LONGEST_JUMP = commands.Jump(True, 0.55, _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])


def jump_for(distance: float, rise: float, double: bool) -> commands.Jump | None:
    """The gentlest jump that carries a running body so far and so high; None if none does."""
    if not double and _range(0.0, 0.0, _JUMP_SPEED, rise) >= distance:
        return commands.Jump()
    for delay, speed in (*((_SECOND_JUMP_DELAY, speed) for speed in _SECOND_JUMP_SPEEDS), (0.55, 415.0)):
        height = _JUMP_SPEED * delay - GRAVITY * delay * delay / 2
        if _range(delay, height, speed, rise) >= distance:
            return commands.Jump(True, delay, _JUMP_SPEED + speed)
    return None


def _range(elapsed: float, height: float, speed: float, rise: float) -> float:
    """How far a body gets before it sinks to `rise`, given its height and upward speed some time into a jump."""
    spare = height + speed * speed / (2 * GRAVITY) - rise
    if spare < _LEDGE_CLEARANCE:
        return -math.inf
    return _SPARE_RANGE * RUN_SPEED * (elapsed + speed / GRAVITY + math.sqrt(2 * spare / GRAVITY))
