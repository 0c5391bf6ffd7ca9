"""Two behaviours that leave a projectile's path. Any bot may choose them.

A shot is aimed at where its target is going, so both make for the side of the path on which the body is now.
"""

import math

from bot.decision import OwnBehaviour
from bot.navigation import Face
from bot.senses.threats import Threat
from bot.tick import Tick
from gamebots_client import Command

_MISS_A_SECOND = 200.0  # a projectile that comes a second later is as urgent as one that misses by this much more
_DODGE_TURNS = (0.0, 0.9, -0.9)  # from straight across, in radians
_PIVOT = 500.0  # a sidestep circles the point this far up the path


def most_urgent(tick: Tick) -> Threat | None:
    """The projectile that will pass nearest, or about as near and sooner."""
    threats = tick.threats
    return min(threats, key=lambda threat: threat.miss + _MISS_A_SECOND * threat.seconds) if threats else None


def _path(tick: Tick) -> tuple[float, bool] | None:
    """The bearing along which the projectile flies, and whether the body is to the side of greater bearings."""
    if (threat := most_urgent(tick)) is None:
        return None
    (x, y, _), (dx, dy, _) = threat.projectile.location, threat.projectile.velocity
    return math.atan2(dy, dx), dx * (tick.location[1] - y) > dy * (tick.location[0] - x)


def _sidestep(tick: Tick, face: Face) -> list[Command] | None:
    if (path := _path(tick)) is None:
        return None
    (bearing, positive), (x, y, z) = path, tick.location
    pivot = x - _PIVOT * math.cos(bearing), y - _PIVOT * math.sin(bearing), z
    return tick.navigator.strafe(pivot, 1.3 * _PIVOT, not positive, face)


def _dodge(tick: Tick, face: Face) -> list[Command] | None:
    if (path := _path(tick)) is None:
        return None
    bearing, positive = path
    across = bearing + (math.pi / 2 if positive else -math.pi / 2)
    for turn in _DODGE_TURNS:
        if orders := tick.navigator.dodge((math.cos(across + turn), math.sin(across + turn), 0.0), face):
            return orders
    return _sidestep(tick, face)


SIDESTEP = OwnBehaviour("sidestep", _sidestep)
DODGE = OwnBehaviour("dodge", _dodge)  # it sidesteps where the body cannot dodge
