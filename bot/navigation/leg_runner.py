"""Travels a list of legs: says where to run and when to jump, and notices when that goes wrong."""

import math
from collections.abc import Mapping
from enum import Enum, auto

from bot.navigation.dodging import DODGE_SECONDS
from bot.navigation.legs import HIGHEST_JUMP, LONGEST_JUMP, RUN_SPEED, Leg, Way, jump_for, level_distance
from bot.navigation.lifts import Lifts
from gamebots_client import Vec, commands
from gamebots_client.wire import ORIGIN
from mapdata.graph import DOOR, Link

_REACHED = 35.0
_SAME_FLOOR = 70.0
_ASTRAY = 130.0
_THROWN = 450.0  # an upward speed that no jump gives
_LIFT_LEVEL = 50.0
_ON_LIFT = 120.0  # from its centre
_STEP_OFF = 30.0  # the height from which a rider steps to the exit
_LIFT_PATIENCE = 10.0
_DOOR_PATIENCE = 2.5
_PATIENCE = 0.7  # standing still for this long is being stuck
_STILL = 40.0
_RUN_UP = 30.0
_STANDING_START = 140.0  # the range lost by a jump with no run-up


class Trouble(Enum):
    ASTRAY = auto()  # pushed off the leg, which is not to blame
    STUCK = auto()


class LegRunner:
    def __init__(self, failures: Mapping[Link, int], lifts: Lifts) -> None:
        self.legs: list[Leg] = []
        self.location = self.velocity = ORIGIN
        self.time = 0.0
        self._lifts = lifts
        self._updates = False  # whether the server sends UPD
        self._failures = failures
        self._leg_began = self._still_since = 0.0
        self._still_at = ORIGIN
        self._jumped_at: float | None = None
        self._hopped_at: Vec | None = None  # where it last tried to jump clear of something
        self._strayed_from: Link | None = None

    @property
    def grounded(self) -> bool:
        return abs(self.velocity[2]) < 1

    @property
    def committed(self) -> bool:
        """Whether the present leg must be seen through, whatever the bot now wants."""
        if not self.legs or self.legs[0].way is Way.RUN:
            return False
        leg = self.legs[0]
        if leg.way is Way.BOARD:
            return level_distance(self.location, leg.end) < _ON_LIFT and self._lift_is_level(leg)
        return leg.way in (Way.RIDE, Way.DODGE) or not self.grounded

    def observe(self, time: float, location: Vec, velocity: Vec) -> None:
        """Takes in the body's state at a batch."""
        self.time, self.location, self.velocity = time, location, velocity
        self._advance()

    def expect_updates(self) -> None:
        """The server sends UPD, so a jump can be timed between batches."""
        self._updates = True

    def begin(self, legs: list[Leg]) -> None:
        if not (legs and self.legs and legs[-1].link and legs[-1].link is self.legs[0].link):
            self._leg_began, self._jumped_at = self.time, None
        self.legs = legs
        self._advance()

    def rest(self) -> None:
        """Standing still up to now was no sign of being stuck."""
        self._still_at, self._still_since = self.location, self.time

    def _advance(self) -> None:
        """Drop the legs that are behind us. The last one stays, to be stood at."""
        legs = self.legs
        while len(legs) > 1 and self._finished(legs[0], legs[1]):
            if legs.pop(0).link is self._strayed_from:
                self._strayed_from = None
            self._leg_began, self._jumped_at = self.time, None
        if len(legs) == 1 and legs[0].way is not Way.RUN and self._finished(legs[0], None):
            legs[0] = Leg(self.location, legs[0].end)

    def trouble(self) -> Trouble | None:
        """Call it once a batch."""
        leg, here = self.legs[0], self.location
        if self.time < self._still_since or level_distance(here, self._still_at) > _STILL:
            self.rest()
            self._leg_began = min(self._leg_began, self.time)
        if len(self.legs) == 1 and _at(here, leg.end):
            self.rest()
            self._leg_began = self.time
            return None
        elapsed = self.time - self._leg_began
        if leg.way in (Way.BOARD, Way.RIDE):
            self.rest()
            if leg.gap(here) > _ASTRAY:
                return Trouble.ASTRAY
            return Trouble.STUCK if elapsed > _LIFT_PATIENCE else None
        if elapsed > 4 + 2 * math.dist(leg.start, leg.end) / RUN_SPEED:
            return Trouble.STUCK
        if not self.grounded:
            return None
        if self._hopped_at and level_distance(here, self._hopped_at) > 2 * _ASTRAY:
            self._hopped_at = None
        if self._hopped_at and self._stalled(leg):
            self._hopped_at = None
            return Trouble.STUCK
        low, high = sorted((leg.start[2], leg.end[2]))
        if leg.way is not Way.RUN:
            landed = self._jumped_at is not None and self.time > self._jumped_at + 0.5
            if here[2] < (leg.end[2] if landed else low) - _SAME_FLOOR:
                return Trouble.STUCK  # it fell short
        if not low - _ASTRAY < here[2] < high + _ASTRAY:
            return Trouble.ASTRAY
        if leg.link is None or leg.gap(here) < _ASTRAY:
            return None
        again, self._strayed_from = leg.link is self._strayed_from, leg.link
        return Trouble.STUCK if again else Trouble.ASTRAY  # twice running, it is a wall that we slide along

    def aim(self) -> tuple[Vec, Vec | None]:
        """Where to run, and where to run on to. The server halts there, so the second is given only if it is safe."""
        leg = self.legs[0]
        if leg.way is Way.BOARD:
            return ((*leg.end[:2], leg.start[2]) if self._lift_is_level(leg) else leg.start), None
        if leg.way is Way.RIDE:
            return (leg.end if self._may_step_off(leg) else (*leg.start[:2], self.location[2])), None
        if leg.way is Way.TELEPORT:
            return leg.start, None
        onward = leg.way is Way.RUN and len(self.legs) > 1 and self.legs[1].way in (Way.RUN, Way.DROP)
        return leg.end, self.legs[1].end if onward else None

    def jump(self) -> commands.Jump | None:
        """The jump to make now, if any."""
        if not self.grounded:
            return None
        leg, here = self.legs[0], self.location
        if not self._hopped_at and self._stalled(leg):
            self._hopped_at = here
            self.rest()
            return HIGHEST_JUMP
        if leg.way not in (Way.JUMP, Way.DROP) or leg.link is None or self._jumped_at is not None:
            return None
        # A link does not say where its gap is. After a failure, try the other guess: a jump from its very start.
        early = self._failures.get(leg.link, 0) % 2 == 1
        if leg.way is Way.DROP and not early:
            return None
        distance, rise = level_distance(here, leg.end), leg.end[2] - here[2]
        pace = sum(v * (b - a) for v, a, b in zip(self.velocity[:2], here, leg.end, strict=False)) / (distance or 1.0)
        running = pace > 0.7 * RUN_SPEED or level_distance(leg.start, leg.end) - distance > _RUN_UP
        if pace < 0.9 * math.hypot(*self.velocity[:2]):
            return None  # still turning towards it
        if running:
            jump = jump_for(distance, rise, leg.link.force_double_jump)
            if jump is None and (early or leg.link.needed_jump):  # that launch is meant for the link's start
                jump = HIGHEST_JUMP if rise > _SAME_FLOOR else LONGEST_JUMP
        else:  # with no UPD, the next chance may come beyond the edge
            jump = None if self._updates else jump_for(distance + _STANDING_START, rise, leg.link.force_double_jump)
        if jump:
            self._jumped_at = self.time
        return jump

    def _stalled(self, leg: Leg) -> bool:
        patience = _DOOR_PATIENCE if leg.link and leg.link.flags & DOOR else _PATIENCE
        return self.time - self._still_since > patience

    def _lift_is_level(self, leg: Leg) -> bool:
        centre = self._lifts.location(leg.link.target) if leg.link else None
        return centre is not None and abs(centre[2] - self.location[2]) < _LIFT_LEVEL

    def _may_step_off(self, leg: Leg) -> bool:
        """At the exit's height; or near it, once the lift has had time to get as far as it goes."""
        late = self.time - self._leg_began > _LIFT_PATIENCE / 3
        return abs(self.location[2] - leg.end[2]) < (_SAME_FLOOR if late else _STEP_OFF)

    def _finished(self, leg: Leg, following: Leg | None) -> bool:
        here = self.location
        if leg.way is Way.BOARD:
            return level_distance(here, leg.end) < _REACHED
        if leg.way is Way.TELEPORT:
            return math.dist(here, leg.end) < min(2 * _ASTRAY, math.dist(here, leg.start))
        if leg.way is Way.DODGE:
            return self.grounded and not 0 <= self.time - self._leg_began < DODGE_SECONDS / 2
        if leg.way in (Way.JUMP, Way.DROP, Way.FLY):  # a landing is never exact
            return self.grounded and _at(
                here, leg.end, _REACHED if leg.way is Way.JUMP and not self._jumped_at else 100
            )
        if following and following.way is Way.FLY:
            return self.velocity[2] > _THROWN or (_at(here, leg.end) and self.grounded)
        if _at(here, leg.end):
            # With no UPD there is no turning into a run-up in time, so a jump starts from a halt.
            return self._updates or not (following and following.way is Way.JUMP and any(self.velocity))
        if following is None or leg.way is not Way.RUN:
            return False
        if following.way is Way.TELEPORT:
            return self._finished(following, None)
        # Between two looks, the server may have turned the corner by itself.
        beyond = following.gap(here)
        return (
            following.way in (Way.RUN, Way.DROP)
            and beyond < _REACHED
            and beyond + 1 < leg.gap(here)
            and abs(here[2] - leg.end[2]) < _ASTRAY
        )


def _at(here: Vec, there: Vec, within: float = _REACHED) -> bool:
    return level_distance(here, there) < within and abs(here[2] - there[2]) < _SAME_FLOOR
