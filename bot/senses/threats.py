"""This module finds the projectiles that are coming towards the bot."""

import math
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import GRAVITY

WIDEST_MISS = 500.0  # Unreal units
LONGEST_WARNING = 3.0  # seconds
_OWN = 40.0  # PRJ's Origin is where the shooter is now, and no other player can stand this near to the bot
_LOBBED = ("grenade", "bioglob", "flakshell")


class Threat(NamedTuple):
    """A `Threat` describes a projectile's closest approach, if it flies on and the bot keeps its horizontal velocity.

    Attributes:
        seconds: The time until the closest approach.
        miss: The projectile's distance from the bot's centre at that moment, in Unreal units.
        away: The horizontal unit vector, across the projectile's path, along which the bot should move to widen the
            miss.
        projectile: The server's message about the projectile.
    """

    seconds: float
    miss: float
    away: Vec
    projectile: m.Projectile


def threats_to(me: m.Self, projectiles: Iterable[m.Projectile], gravity: float = GRAVITY) -> list[Threat]:
    """Return the other players' projectiles that will pass near the bot, soonest first."""
    found = [threat for each in projectiles if (threat := _approach(me, each, gravity))]
    return sorted(found, key=attrgetter("seconds"))


def is_own(projectile: m.Projectile, me: m.Self) -> bool:
    """Return whether the bot itself fired a projectile."""
    return math.dist(projectile.origin, me.location) <= _OWN


def _approach(me: m.Self, projectile: m.Projectile, gravity: float) -> Threat | None:
    here, there = me.location, projectile.location
    if is_own(projectile, me):
        return None
    x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
    px, py, vz = projectile.velocity
    vx, vy = px - me.velocity[0], py - me.velocity[1]
    lobbed = projectile.type.lower().endswith(_LOBBED)
    climb = 0.0 if lobbed else vz  # a lobbed shot is timed by its horizontal motion alone
    seconds = -(x * vx + y * vy + z * climb) / (vx * vx + vy * vy + climb * climb or math.inf)
    if not 0 < seconds <= LONGEST_WARNING or not any(projectile.velocity):
        return None
    x, y, z = x + vx * seconds, y + vy * seconds, z + (vz - lobbed * gravity * seconds / 2) * seconds
    if (miss := math.hypot(x, y, z)) > WIDEST_MISS:
        return None
    across = math.atan2(py, px) + (-math.pi / 2 if px * y - py * x > 0 else math.pi / 2)
    return Threat(seconds, miss, (math.cos(across), math.sin(across), 0.0), projectile)
