"""This module leads a target: it aims at the place where the enemy will be when the shot arrives.

The server's own aim is worst when the target crosses the line of fire. A shot at a Location avoids that error, and the
rest of its error is smaller too (RemoteBot.AdjustAim). In return, the body must allow for the enemy's motion, the
shot's flight, the connection's delay and the walls. The server exports no walls, so each tick casts a few rays for the
next.
"""

import math
from typing import NamedTuple

from bot.body.ballistics import Ballistics
from bot.body.course import Course
from bot.body.timing import SERVER_STEP, DelayMeter, UpdateClock
from bot.senses.enemies import Enemy
from bot.tick import Tick
from gamebots_client import Command, Vec, commands
from gamebots_client import messages as m
from gamebots_client.wire import ORIGIN
from mapdata.body import EYE_HEIGHT, HALF_HEIGHT

_RAY = "MemBotAim"
_AHEAD_RAY, _FLOOR_RAY = f"{_RAY}Ahead", f"{_RAY}Floor"
_FLOOR_RAY_LENGTH = 1000.0
# The server's error grows up to five times as the bearing to the Location changes, and the shooter's own running
# changes it (Bot.AdjustAimError). At this distance that adds under a tenth.
_FAR = 4000.0
_OFTEN = 0.11  # a far Location suits a held trigger only if it is renewed within these seconds, as the shooter moves
_LONGEST_FLIGHT = 2.0  # a lob that would take more seconds is out of reach
_REFINEMENTS = 3  # the flight time and the enemy's place are worked out from each other this many times
_LOWEST_VIEW_OF_FEET = 19.0  # from farther below the enemy, a shot would not meet the floor on which it stands


class _Spot(NamedTuple):
    """A `_Spot` is a part of the enemy to aim at, with the id of the ray that tests whether a wall hides it."""

    ray: str
    height: float  # above its centre
    lead: float = 1.0  # the share of the flight time that is allowed for


_FEET = _Spot(f"{_RAY}Feet", 3 - HALF_HEIGHT)
_CENTRE = _Spot(f"{_RAY}Centre", 0.0)
_HEAD = _Spot(f"{_RAY}Head", 0.75 * HALF_HEIGHT)
_HALF_WAY = _Spot(f"{_RAY}HalfWay", 0.0, lead=0.5)
_UNLED = _Spot(f"{_RAY}Unled", 0.0, lead=0.0)


class _Shot(NamedTuple):
    """A `_Shot` holds all that is needed to aim at any moment until the next tick."""

    ballistics: Ballistics
    course: Course
    location: Vec  # the shooter's
    velocity: Vec
    spot: _Spot = _CENTRE
    age: float = 0.0  # the seconds since the enemy was seen

    def eye(self, wait: float) -> Vec:
        """Return where the shooter's eyes will be after `wait` seconds."""
        (x, y, z), (vx, vy, vz) = self.location, self.velocity
        climb = (vz - self.course.gravity * wait / 2) * wait if abs(vz) >= 1 else 0.0
        return x + vx * wait, y + vy * wait, z + climb + EYE_HEIGHT

    def solve(self, wait: float, spot: _Spot) -> tuple[Vec, Vec, float]:
        """Return the point to hit, the point to launch towards and the flight time, for a shot in `wait` seconds."""
        ballistics, course, eye = self.ballistics, self.course, self.eye(wait)
        if ballistics.inherits_speed:
            line = [to - start for start, to in zip(eye[:2], course.enemy.location[:2], strict=True)]
            forward = (line[0] * self.velocity[0] + line[1] * self.velocity[1]) / (math.hypot(*line) or 1)
            ballistics = ballistics._replace(speed=ballistics.speed + forward)
        flight = 0.0
        for _ in range(1 if ballistics.speed == math.inf else 1 + _REFINEMENTS):
            x, y, z = course.at(self.age + wait + spot.lead * flight)
            target = x, y, z + spot.height
            launch = ballistics.sight_point(target, flight, course.gravity)
            flight = min(ballistics.flight_seconds(math.dist(eye, launch)), _LONGEST_FLIGHT)
        return target, launch, flight

    def location_to_send(self, wait: float, far: bool) -> Vec:
        """Return the Location for SHOOT. With `far`, it lies well beyond the enemy on the same line."""
        eye, launch = self.eye(wait), self.solve(wait, self.spot)[1]
        if self.ballistics.arc_speed or not far:
            return self.ballistics.location_to_send(eye, launch, self.course.gravity)
        scale = max(_FAR / (math.dist(eye, launch) or _FAR), 1.0)
        x, y, z = (start + (to - start) * scale for start, to in zip(eye, launch, strict=True))
        return x, y, z


class Lead(NamedTuple):
    """A `Lead` is the aim for one tick."""

    target: Vec  # where the shot should meet the enemy
    location: Vec  # what SHOOT must say to send it there
    rays: list[Command]  # the rays to cast for the next tick


class Leader:
    """A `Leader` works out where to fire, for one connection. Call `observe` on every tick, and `aim` after it."""

    def __init__(self) -> None:
        self.delay = DelayMeter()
        self._clock = UpdateClock()
        self._shot: _Shot | None = None
        self._standing: tuple[str, float] = "", 0.0  # the enemy last seen on the ground, and that ground's height

    def observe(self, tick: Tick, followed: bool) -> list[Command]:
        """Measure the connection's timing, and return a PING if one is due.

        `followed` says whether `follow` was called for every UPD line since the last tick.
        """
        self._clock.observe(tick, followed)
        return self.delay.observe(tick)

    def aim(self, tick: Tick, enemy: Enemy, ballistics: Ballistics, held: bool) -> Lead:
        """Return the aim at `enemy`.

        A `held` trigger fires at any moment until the aim is next renewed. Otherwise the shot leaves at once.
        """
        same_enemy = self._shot is not None and self._shot.course.enemy.id == enemy.id
        answers = _answers(tick) if same_enemy else {}
        velocity = tick.batch.me.velocity if tick.batch.me else ORIGIN
        shot = _Shot(ballistics, self._course(enemy, answers, tick.navigator.gravity), tick.location, velocity)
        wait = self._wait(held)
        *tried, last_resort = _spots(shot, wait)
        spot = next((spot for spot in tried if spot.ray not in answers), last_resort)
        self._shot = shot._replace(spot=spot)
        location = self._shot.location_to_send(wait, far=not held or self._clock.step < _OFTEN)
        return Lead(shot.solve(wait, spot)[0], location, _rays(shot, tried, wait + self._clock.batch_seconds))

    def follow(self, update: m.Update) -> Vec | None:
        """Count one UPD line, and return the new Location for a held trigger, or None if the tick's still holds."""
        elapsed = self._clock.count()
        if not elapsed or self._shot is None:
            return None
        shot = self._shot._replace(location=update.loc, velocity=update.vel, age=elapsed)
        return shot.location_to_send(self._wait(held=True), far=self._clock.step < _OFTEN)

    def _wait(self, held: bool) -> float:
        """Return the seconds from a server's line to the shot that the reply aims, or a burst's middle shot."""
        renewed_after = min(self._clock.step, self._clock.batch_seconds) if held else 0.0
        return self.delay.seconds + SERVER_STEP + max(renewed_after - SERVER_STEP, 0) / 2

    def _course(self, enemy: Enemy, answers: dict[str, m.TraceResult | m.FastTraceResult], gravity: float) -> Course:
        feet, wall, below = enemy.location[2] - HALF_HEIGHT, answers.get(_AHEAD_RAY), answers.get(_FLOOR_RAY)
        course = Course(enemy, gravity, feet, wall if isinstance(wall, m.TraceResult) else None)
        if not course.airborne:
            self._standing = enemy.id, feet
            return course
        if isinstance(below, m.TraceResult):
            return course._replace(floor=below.hit_location[2])
        known, floor = self._standing
        return course._replace(floor=floor if known == enemy.id and floor <= feet else feet - HALF_HEIGHT)


def _answers(tick: Tick) -> dict[str, m.TraceResult | m.FastTraceResult]:
    """Return the results of the aiming rays that hit something, by ray id."""
    return {
        message.id: message
        for message in tick.messages
        if isinstance(message, m.TraceResult | m.FastTraceResult) and message.result and message.id.startswith(_RAY)
    }


def _spots(shot: _Shot, wait: float) -> tuple[_Spot, ...]:
    """Return the spots to aim at, the best first. The last is used when walls hide all the others."""
    if shot.ballistics.speed == math.inf:
        return _CENTRE, _HEAD
    if shot.ballistics.splash:
        (_, _, z), _, flight = shot.solve(wait, _CENTRE)
        if shot.course.landing_seconds() <= wait + flight and z - shot.location[2] <= _LOWEST_VIEW_OF_FEET:
            return _FEET, _CENTRE, _HALF_WAY, _UNLED
    return _CENTRE, _HEAD, _HALF_WAY, _UNLED


def _rays(shot: _Shot, spots: list[_Spot], wait: float) -> list[Command]:
    """Return the rays that are needed to aim a shot that leaves `wait` seconds after this tick."""
    eye, course = shot.eye(wait), shot.course
    rays: list[Command] = [commands.FastTrace(shot.solve(wait, spot)[0], spot.ray, eye) for spot in spots]
    start = course.enemy.location
    if shot.ballistics.speed < math.inf and any(course.enemy.velocity[:2]):
        x, y, _ = course._replace(wall=None).at(wait + shot.solve(wait, _CENTRE)[2])
        rays.append(commands.Trace((x, y, start[2]), _AHEAD_RAY, start))
    if course.airborne:
        x, y, _ = course.at(min(course.landing_seconds(), wait))
        rays.append(commands.Trace((x, y, start[2] - _FLOOR_RAY_LENGTH), _FLOOR_RAY, (x, y, start[2])))
    return rays
