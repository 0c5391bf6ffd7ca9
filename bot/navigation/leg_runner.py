"""This module follows a route leg by leg. It says where to run and when to jump, and notices when that goes wrong."""

import math
from collections.abc import Mapping
from enum import Enum, auto

from bot.navigation.blame import Blame
from bot.navigation.dodging import DODGE_SECONDS
from bot.navigation.jumps import RUN_SPEED, highest_jump
from bot.navigation.lanes import ON_LANE
from bot.navigation.legs import Leg, level_distance
from bot.navigation.lifts import Lifts
from bot.navigation.take_off import take_off
from gamebots_client import Vec, commands
from gamebots_client.wire import ORIGIN
from mapdata.body import GRAVITY
from mapdata.graph import DOOR, Link

_REACHED = 35.0
_SAME_FLOOR = 70.0
_ASTRAY = 130.0  # a body this far from its leg has left it
_THROWN = 450.0  # an upward speed that no jump gives; a pad in lower gravity throws more gently
_SPARE_SECONDS = 4.0  # allowed for a leg in normal gravity, beyond twice the time of a run
_ON_LIFT = 120.0  # a body within this distance of a lift's centre is on the lift
_STEP_OFF = 30.0  # a rider steps off when its height is within this of the exit's
_CALL_SECONDS = 2.0  # the time spent running at the shaft of a lift that must be called
_DOOR_PATIENCE = 2.5  # the seconds for which the body may stand still at a door
_PATIENCE = 0.7  # elsewhere, a body that stands still for this many seconds is stuck
_STILL = 40.0  # a body that moves less than this distance is standing still
_TAKE_OFF = 0.5  # seconds within which a body that was told to jump has left the ground


class Trouble(Enum):
    """A `Trouble` is one of the two ways in which a leg can fail."""

    ASTRAY = auto()  # the body was pushed off the leg, so the link is not at fault
    STUCK = auto()  # the body cannot get along the leg


class LegRunner:
    """A `LegRunner` moves the body along `legs`, and drops each leg from the list when it is finished."""

    def __init__(self, failures: Mapping[Link, int], lifts: Lifts, blame: Blame) -> None:
        self.legs: list[Leg] = []
        self.location = self.velocity = ORIGIN
        self.time, self.grounded = 0.0, True
        self.gravity = GRAVITY
        self._lifts, self._blame = lifts, blame
        self._updates = False  # whether the server sends UPD
        self._failures = failures
        self._leg_began = self._still_since = 0.0
        self._still_at = ORIGIN
        self._jumped_at: float | None = None
        self._hopped_at: Vec | None = None  # where it last tried to jump clear of something
        self._strayed_from: Link | None = None
        self._call_over = False
        self._last_height = math.inf  # at the previous batch

    @property
    def committed(self) -> bool:
        """Return whether the present leg must be finished, whatever the bot now wants."""
        if not self.legs or self.legs[0].way == "run":
            return False
        leg = self.legs[0]
        if leg.way == "board":
            if self._calling(leg):
                return level_distance(self.location, leg.start) > _REACHED
            return level_distance(self.location, leg.end) < _ON_LIFT and self._lift_is_level(leg)
        return leg.way in ("ride", "dodge") or not self.grounded or self._just_jumped()

    def observe(self, time: float, location: Vec, velocity: Vec) -> None:
        """Update the body's state, at a batch or between two."""
        if time != self.time:
            self._last_height = self.location[2]
        self.time, self.location, self.velocity = time, location, velocity
        self.grounded = -1 < velocity[2] < 1
        self._advance()
        if not self.grounded:
            self._blame.fly(time, self.legs, location, velocity, self.gravity)

    def stop(self) -> None:
        """Forget the legs, and how the body came to be where it is."""
        self.legs = []
        self._blame.land(safely=True)
        self._strayed_from = self._hopped_at = None
        self.rest()

    def expect_updates(self) -> None:
        """Record that the server sends UPD lines, so that a jump can be timed between batches."""
        self._updates = True

    def begin(self, legs: list[Leg]) -> None:
        """Start to follow a new list of legs."""
        old, progress = self.legs[0] if self.legs else None, (self._leg_began, self._jumped_at, self._call_over)
        if not (legs and old and legs[-1].link and legs[-1].link is old.link):
            self._begin_leg()
        self.legs = legs
        self._advance()
        if legs and legs[0] is old and old.way == "board":  # a moving goal does not restart the wait for a lift
            self._leg_began, self._jumped_at, self._call_over = progress

    def _begin_leg(self) -> None:
        self._leg_began, self._jumped_at, self._call_over = self.time, None, False

    def rest(self) -> None:
        """Restart the timer that detects being stuck, because the body had a reason to stand still."""
        self._still_at, self._still_since = self.location, self.time

    def _advance(self) -> None:
        """Drop the legs that are finished. The last one stays, so that the body keeps to its end."""
        legs = self.legs
        while len(legs) > 1 and self._finished(legs[0], legs[1]):
            if legs.pop(0).link is self._strayed_from:
                self._strayed_from = None
            if self._blame.pending and self.grounded:
                self._blame.land(safely=True)
            self._begin_leg()
        if len(legs) == 1 and legs[0].way != "run" and self._finished(legs[0], None):
            legs[0] = Leg(self.location, legs[0].end)

    def trouble(self) -> Trouble | None:
        """Return what has gone wrong with the present leg, or None. Call it once for each batch."""
        leg, here, displaced = self.legs[0], self.location, self._blame.displaced
        if self.grounded:
            self._blame.land(safely=self._blame.pending and leg.link is not None and self._on(leg, ON_LANE))
        elif displaced:
            self._leg_began = self.time
        if self.time < self._still_since or level_distance(here, self._still_at) > _STILL:
            self.rest()
            if self._leg_began > self.time:
                self._leg_began = self.time
        if len(self.legs) == 1 and _at(here, leg.end):
            self.rest()
            self._leg_began = self.time
            return None
        elapsed = self.time - self._leg_began
        if leg.way in ("board", "ride"):
            return self._lift_trouble(leg, elapsed)
        if elapsed > _SPARE_SECONDS * max(1.0, GRAVITY / self.gravity) + 2 * math.dist(leg.start, leg.end) / RUN_SPEED:
            return Trouble.STUCK
        if not self.grounded:
            return None
        if self._hopped_at and level_distance(here, self._hopped_at) > 2 * _ASTRAY:
            self._hopped_at = None
        if self._hopped_at and self._stalled(leg):
            self._hopped_at = None
            return Trouble.STUCK
        low, high = _heights(leg)
        if leg.way != "run":
            landed = self._jumped_at is not None and not self._just_jumped()
            if here[2] < (leg.end[2] if landed else low) - _SAME_FLOOR:
                return Trouble.ASTRAY if displaced else Trouble.STUCK  # it fell short
        if displaced and leg.gap(here) >= ON_LANE:
            return Trouble.ASTRAY  # the straight way on from here may lead over an edge
        if not low - _ASTRAY < here[2] < high + _ASTRAY:
            return Trouble.ASTRAY
        if leg.link is None or leg.gap(here) < _ASTRAY:
            return None
        again, self._strayed_from = leg.link is self._strayed_from, leg.link
        return Trouble.STUCK if again else Trouble.ASTRAY  # straying twice in a row means sliding along a wall

    def _lift_trouble(self, leg: Leg, elapsed: float) -> Trouble | None:
        assert leg.link
        here = self.location
        if leg.way == "ride" or not self._lift_is_level(leg):
            self.rest()  # waiting is not being stuck
        if leg.gap(here) > _ASTRAY or (leg.way == "board" and self.grounded and here[2] < leg.start[2] - _ASTRAY):
            return Trouble.ASTRAY
        if self._calling(leg):
            touched = level_distance(here, leg.end) < _REACHED
            self._call_over |= touched or elapsed > _CALL_SECONDS or self._lifts.has_left_its_rest(leg.link)
        return Trouble.STUCK if elapsed > self._lifts.patience(leg.link) else None

    def aim(self) -> tuple[Vec, Vec | None]:
        """Return the location to run to, and the one to run on to after it.

        The server halts the body at the second location, so that is None unless it is safe.
        """
        leg = self.legs[0]
        if leg.way == "board":
            go = self._lift_is_level(leg) or (self._calling(leg) and not self._call_over)
            return ((*leg.end[:2], leg.start[2]) if go else leg.start), None
        if leg.way == "ride":
            return (leg.end if self._may_step_off(leg) else (*leg.start[:2], self.location[2])), None
        if leg.way == "teleport":
            return leg.start, None
        onward = leg.way == "run" and len(self.legs) > 1 and self.legs[1].way in ("run", "drop")
        return leg.end, self.legs[1].end if onward else None

    def jump(self) -> commands.Jump | None:
        """Return the jump to make now, or None."""
        if not self.grounded:
            return None
        leg, here = self.legs[0], self.location
        if not self._hopped_at and self._stalled(leg):
            self._hopped_at = here
            self._blame.jump(self.time)
            self.rest()
            return highest_jump(self.gravity)
        if leg.way not in ("jump", "drop") or leg.link is None or self._just_jumped():
            return None
        failures, jumped = self._failures.get(leg.link, 0), self._jumped_at is not None
        jump = take_off(leg, here, self.velocity, self.gravity, failures=failures, jumped=jumped, updates=self._updates)
        if jump:
            self._jumped_at = self.time
            self._blame.jump(self.time)
        return jump

    def _just_jumped(self) -> bool:
        return self._jumped_at is not None and 0 <= self.time - self._jumped_at <= _TAKE_OFF

    def _on(self, leg: Leg, within: float) -> bool:
        low, high = _heights(leg)
        return low - within < self.location[2] < high + within and leg.gap(self.location) < within

    def _calling(self, leg: Leg) -> bool:
        return leg.link is not None and self._lifts.called_from_below(leg.link)

    def _stalled(self, leg: Leg) -> bool:
        patience = _DOOR_PATIENCE if leg.link and leg.link.flags & DOOR else _PATIENCE
        return self.time - self._still_since > patience

    def _lift_is_level(self, leg: Leg) -> bool:
        return leg.link is not None and self._lifts.is_level(leg.link, self.location[2])

    def _may_step_off(self, leg: Leg) -> bool:
        """Return whether the rider is at the exit's height, or near it with the lift stopped."""
        stopped = abs(self.location[2] - self._last_height) < 1
        return abs(self.location[2] - leg.end[2]) < (_SAME_FLOOR if stopped else _STEP_OFF)

    def _finished(self, leg: Leg, following: Leg | None) -> bool:
        here = self.location
        if leg.way == "board":
            return level_distance(here, leg.end) < _REACHED and (self._lift_is_level(leg) or not self._calling(leg))
        if leg.way == "teleport":
            return math.dist(here, leg.end) < min(2 * _ASTRAY, math.dist(here, leg.start))
        if leg.way == "dodge":
            return self.grounded and not 0 <= self.time - self._leg_began < DODGE_SECONDS / 2
        if following and following.way == "fly" and leg.way != "fly":  # to land near a pad is not enough
            thrown = self.velocity[2] > _THROWN * math.sqrt(self.gravity / GRAVITY)
            return thrown or (_at(here, leg.end) and self.grounded)
        if leg.way in ("jump", "drop", "fly"):  # a landing is never exact
            return self.grounded and _at(here, leg.end, _REACHED if leg.way == "jump" and not self._jumped_at else 100)
        if _at(here, leg.end):
            # Without UPD lines the body cannot turn into a run-up in time, so a jump starts from a halt.
            return self._updates or not (following and following.way == "jump" and any(self.velocity))
        if following is None or leg.way != "run":
            return False
        if following.way == "teleport":
            return self._finished(following, None)
        # Between two observations, the server may have turned the corner by itself.
        return (
            following.way in ("run", "drop")
            and (beyond := following.gap(here)) < _REACHED
            and beyond + 1 < leg.gap(here)
            and abs(here[2] - leg.end[2]) < _ASTRAY
        )


def _heights(leg: Leg) -> tuple[float, float]:
    """Return the heights of a leg's two ends, the lower first."""
    start, end = leg.start[2], leg.end[2]
    return (start, end) if start <= end else (end, start)


def _at(here: Vec, there: Vec, within: float = _REACHED) -> bool:
    return math.hypot(here[0] - there[0], here[1] - there[1]) < within and abs(here[2] - there[2]) < _SAME_FLOOR
