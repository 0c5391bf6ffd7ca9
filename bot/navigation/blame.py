"""This module decides whether a fall or a death was a link's fault, or came from a push, a dodge or an enemy's shot."""

import math

from bot.navigation.jumps import RUN_SPEED
from bot.navigation.legs import Leg
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import GRAVITY
from mapdata.graph import Link

_OUTRUN = 1.05 * RUN_SPEED  # a horizontal speed that neither running nor jumping gives
_LONGEST_RISE = 1.5  # the seconds for which a jump can rise, in normal gravity
_FELL, _CRUSHED = "engine.fell", "engine.crushed"  # the server does not mark a lift's crushing as caused by the world


class Blame:
    """A `Blame` tracker knows which link, if any, is at fault should the body come to harm now."""

    def __init__(self) -> None:
        self.displaced = False  # whether a push or a dodge has moved the body since the last batch on the ground
        self._took_off_from: Link | None = None  # it is kept until the body is safely on a link again
        self._jumped_at = -math.inf

    @property
    def pending(self) -> bool:
        """Return whether the body left the ground on a link, and has not come down safely yet."""
        return self._took_off_from is not None

    def link(self, legs: list[Leg], here: Vec) -> Link | None:
        """Return the link that is at fault if the body comes to harm now, or None if no link is."""
        if self.displaced or self._took_off_from or not legs:
            return self._took_off_from
        return min(legs[:2], key=lambda leg: leg.gap(here)).link  # the server may have run on to the second

    def jump(self, time: float) -> None:
        """Record that the navigator ordered a jump at `time`."""
        self._jumped_at = time

    def fly(self, time: float, legs: list[Leg], here: Vec, velocity: Vec, gravity: float) -> None:
        """Process an observation of the body in the air. Motion that the route does not explain counts as a push."""
        vx, vy, vz = velocity
        jumping = 0 <= time - self._jumped_at < _LONGEST_RISE * (GRAVITY / gravity)
        unordered = math.hypot(vx, vy) > _OUTRUN or (vz > 0 and not jumping)
        if unordered and all(leg.way not in ("fly", "ride") for leg in legs[:2]):
            self.displace()
        else:
            self._took_off_from = self.link(legs, here)

    def displace(self) -> None:
        """Record a push, after which no link is at fault for where the body ends up."""
        self.displaced, self._took_off_from = True, None

    def land(self, safely: bool) -> None:
        """Record that the body is on the ground. `safely` says whether it is on its route."""
        self.displaced = False
        if safely:
            self._took_off_from = None


def is_fall(harm: m.Damaged) -> bool:
    """Return whether the damage came from a fall."""
    return harm.damage_type.lower() == _FELL


def by_the_map(harm: m.Damaged | m.Died) -> bool:
    """Return whether the damage or death came from the map itself, such as lava or a lift that crushes."""
    return bool(harm.caused_by_world) or harm.damage_type.lower() == _CRUSHED
