"""This module tests a level's navigation links by moving a body along each, in the arena's own physics."""

import math
from dataclasses import replace
from itertools import product

from arena.world.physics import Physics
from gamebots_client import Vec
from mapdata import Level
from mapdata.body import GRAVITY, HALF_HEIGHT, RUN_SPEED
from mapdata.graph import JUMP, Kind, Link, Point
from mapdata.level import Mover

STEP_SECONDS = 0.05
_SPARE_SECONDS = 3.0
_NEAR = 30.0
SECOND_JUMP_SPEED = 415.0
_TAKE_OFFS = (0.0, 100.0, 180.0, 280.0, math.inf)  # how far from its end a link is jumped, if no edge comes first
_SECOND_JUMPS = (math.inf, 0.4, 0.55)  # seconds after the first, in normal gravity


class LinkTester:
    """A `LinkTester` finds out whether a body can follow each link of a level.

    During a test, doors stand open, teleporters are off, and a lift waits at the exit that is being tried.
    """

    def __init__(self, level: Level) -> None:
        movers = tuple(mover if mover.is_lift else _moved(mover, mover.travel) for mover in level.movers)
        self._level = replace(level, movers=movers, teleporters=())
        self._physics = Physics(self._level)
        self._lifts = {mover.point: mover for mover in movers if mover.is_lift}
        self._teleporters = level.teleporters

    def works(self, link: Link) -> bool:
        """Return whether a body gets from one end to the other, by running or, if the link says so, by some jump."""
        graph = self._level.graph
        source, target = graph.points[link.source], graph.points[link.target]
        if graph.teleports(link):
            ways = (way for way in self._teleporters if math.dist(way.location, source.location) < 3 * HALF_HEIGHT)
            return any(_arrives(self._physics, way.destination, target) for way in ways)
        if source.kind is Kind.LIFT_CENTRE:
            return self._serves(source, target, boarding=False)
        if target.kind is Kind.LIFT_CENTRE:
            return self._serves(target, source, boarding=True)
        jumps = (
            product(_TAKE_OFFS, _SECOND_JUMPS)
            if link.flags & JUMP or link.needed_jump or link.force_double_jump
            else ()
        )
        return any(_arrives(self._physics, source.location, target, jump) for jump in (None, *jumps))

    def _serves(self, centre: Point, landing: Point, *, boarding: bool) -> bool:
        """Return whether a body can step between a lift and one of its exits: on if `boarding`, and otherwise off."""
        if (lift := self._lifts.get(centre.id)) is None:
            return False
        rest, (low, high) = lift.location[2], sorted((0.0, lift.travel))
        rise = min(high, max(low, landing.location[2] - HALF_HEIGHT - rest))
        movers = tuple(_moved(mover, rise) if mover is lift else mover for mover in self._level.movers)
        aboard = replace(centre, location=(*centre.location[:2], rest + rise + HALF_HEIGHT))
        start, end = (landing, aboard) if boarding else (aboard, landing)
        return _arrives(Physics(replace(self._level, movers=movers)), start.location, end)


def _moved(mover: Mover, rise: float) -> Mover:
    x, y, z = mover.location
    return replace(mover, location=(x, y, z + rise))


def _arrives(physics: Physics, start: Vec, target: Point, jump: tuple[float, float] | None = None) -> bool:
    """Return whether a body that runs straight at a point gets there.

    `jump` gives the distance from the point at which it takes off, and the seconds until its second jump.
    """
    body, (x, y, z) = physics.spawn(start), target.location
    if body is None:
        return False
    take_off, second_jump = jump or (-math.inf, math.inf)
    gravity_ratio = GRAVITY / physics.gravity  # times of flight grow by this
    seconds = 2 * math.dist(start, target.location) / RUN_SPEED + _SPARE_SECONDS * max(gravity_ratio, 1.0)
    jumped_at, thrown, at_edge = math.inf, False, False
    for step in range(round(seconds / STEP_SECONDS)):
        dx, dy = x - body.location[0], y - body.location[1]
        gap = math.hypot(dx, dy)
        if gap < _NEAR and -HALF_HEIGHT < z - body.location[2] < 2 * HALF_HEIGHT:
            return True
        if jump and jumped_at == math.inf and (at_edge or (gap < take_off and body.on_ground)):
            jumped_at = step * STEP_SECONDS
            body.jump()
        elif step * STEP_SECONDS >= jumped_at + second_jump * gravity_ratio:
            second_jump = math.inf
            body.jump(SECOND_JUMP_SPEED)
        steer = 0.0 if thrown else 1 / (gap or 1.0)
        contact = physics.move(body, dx * steer, dy * steer, STEP_SECONDS)
        if physics.deadly(body.location):
            return False
        if contact:
            if contact.launched and target.kind is Kind.JUMP_PAD:
                return True
            at_edge = bool(contact.ledge or contact.wall)
            thrown = contact.launched or (thrown and contact.landed is None and not contact.wall)
    return False
