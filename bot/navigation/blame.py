"""Tells a link's faults from mishaps that it had no part in: a push, a dodge, or an enemy's shot."""

import math

from bot.navigation.jumps import RUN_SPEED
from bot.navigation.legs import Leg
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import GRAVITY
from mapdata.graph import Link

_OUTRUN = 1.05 * RUN_SPEED  # a level speed that neither running nor jumping gives
_LONGEST_RISE = 1.5  # seconds, in normal gravity
_FELL, _CRUSHED = "engine.fell", "engine.crushed"  # a lift crushes, yet that does not count as caused by the world


class Blame:
    def __init__(self) -> None:
        self.displaced = False  # by something that we did not order, since the last batch on the ground
        self._took_off_from: Link | None = None  # until the body is safely on a link again
        self._jumped_at = -math.inf

    @property
    def pending(self) -> bool:
        """Whether the body left the ground on a link, and has yet to come down safely."""
        return self._took_off_from is not None

    def link(self, legs: list[Leg], here: Vec) -> Link | None:
        """The link that is at fault if the body comes to harm now."""
        if self.displaced or self._took_off_from or not legs:
            return self._took_off_from
        return min(legs[:2], key=lambda leg: leg.gap(here)).link  # the server may have run on to the second

    def jump(self, time: float) -> None:
        """Notes a jump of our own."""
        self._jumped_at = time

    def fly(self, time: float, legs: list[Leg], here: Vec, velocity: Vec, gravity: float) -> None:
        """Takes in a look at a body that is in the air."""
        vx, vy, vz = velocity
        jumping = 0 <= time - self._jumped_at < _LONGEST_RISE * (GRAVITY / gravity)
        unordered = math.hypot(vx, vy) > _OUTRUN or (vz > 0 and not jumping)
        if unordered and all(leg.way not in ("fly", "ride") for leg in legs[:2]):
            self.displace()
        else:
            self._took_off_from = self.link(legs, here)

    def displace(self) -> None:
        """No link is to blame for where the body ends up."""
        self.displaced, self._took_off_from = True, None

    def land(self, safely: bool) -> None:
        """The body is on the ground; `safely` if on its route."""
        self.displaced = False
        if safely:
            self._took_off_from = None


def is_fall(harm: m.Damaged) -> bool:
    return harm.damage_type.lower() == _FELL


def by_the_map(harm: m.Damaged | m.Died) -> bool:
    return bool(harm.caused_by_world) or harm.damage_type.lower() == _CRUSHED
