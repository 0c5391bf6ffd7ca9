"""This module defines `EVADE`, a behaviour that any bot may use to dodge or run out of a projectile's path."""

import math

from bot.decision import OwnBehaviour
from bot.navigation import Face
from bot.senses.threats import Threat
from bot.tick import Tick
from gamebots_client import Command, Vec
from gamebots_client.wire import ORIGIN
from mapdata.body import RUN_SPEED

_MISS_A_SECOND = 200.0  # a projectile that comes a second later is as urgent as one that misses by this much more
_DODGE_TURNS = (0.0, 0.9, -0.9)  # the directions tried, in radians from straight across the projectile's path
_POINTS_TRIED, _PATHS_TRIED = 9, 4
_TOO_NEAR = _OTHER_FLOOR = 100.0
_TURNING_SECONDS = 0.1
_OFF_COURSE = 0.3  # the weight of leaving the body's old course, at which the shot was aimed
_DETOUR = 1.3  # a point whose path is this many times the straight line may be behind a wall


def most_urgent(tick: Tick) -> Threat | None:
    """Return the most urgent threat, weighing how near it will pass against how soon, or None if there is none."""
    threats = tick.threats
    return min(threats, key=lambda threat: threat.miss + _MISS_A_SECOND * threat.seconds) if threats else None


def _evade(tick: Tick, face: Face) -> list[Command] | None:
    if (threat := most_urgent(tick)) is None:
        return None
    away = math.atan2(threat.away[1], threat.away[0])
    for turn in _DODGE_TURNS:
        if orders := tick.navigator.dodge((math.cos(away + turn), math.sin(away + turn), 0.0), face):
            return orders
    goal = _point_aside(tick, threat)
    return tick.navigator.go_to(goal, face) if goal else None


def _point_aside(tick: Tick, threat: Threat) -> Vec | None:
    """Return the navigation point to run towards, so as to be farthest from the projectile's path as it passes."""
    navigator, shot = tick.navigator, threat.projectile
    here, course = _level(tick.location), _level(tick.batch.me.velocity if tick.batch.me else ORIGIN)
    flight = _level(shot.velocity) or 1
    seconds = max(threat.seconds - _TURNING_SECONDS / 2, 1.5 * _TURNING_SECONDS)
    options = []
    for point in navigator.graph.near(tick.location, _POINTS_TRIED):
        way = _level(point.location) - here
        if abs(way) > _TOO_NEAR and abs(point.location[2] - tick.location[2]) < _OTHER_FLOOR:
            moved = course * _TURNING_SECONDS + way * min(RUN_SPEED * (seconds - _TURNING_SECONDS) / abs(way), 1)
            miss = abs(((here + moved - _level(shot.location)) * abs(flight) / flight).imag)
            options.append((miss + _OFF_COURSE * abs(moved - course * seconds), abs(way), point.location))
    best = sorted(options, reverse=True)[:_PATHS_TRIED]
    straight = (goal for _, distance, goal in best if navigator.path_length(goal) < _DETOUR * distance)
    return next(straight, best[0][2] if best else None)


def _level(vector: Vec) -> complex:
    """Return the horizontal part of a vector as a complex number, which makes rotating it a multiplication."""
    return complex(vector[0], vector[1])


EVADE = OwnBehaviour("dodge", _evade)
