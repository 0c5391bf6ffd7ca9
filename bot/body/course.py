"""Where a moving enemy will be."""

import math
from typing import NamedTuple

from bot.senses.enemies import Enemy
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import HALF_HEIGHT, RADIUS, RUN_SPEED

_STEEPEST_FLOOR = 0.7  # the least upward part of a floor's normal


class Course(NamedTuple):
    """An enemy's expected path: straight on at its present speed, along any wall in its way, and down if it falls."""

    enemy: Enemy
    gravity: float
    floor: float  # the height of the ground where it is going
    wall: m.TraceResult | None = None  # the ray that met a surface ahead of it

    @property
    def airborne(self) -> bool:
        return abs(self.enemy.velocity[2]) >= 1

    def landing_seconds(self) -> float:
        """Returns the time until it stands on the floor; 0 if it does already."""
        if not self.airborne:
            return 0.0
        climb, height = self.enemy.velocity[2], self.enemy.location[2] - HALF_HEIGHT - self.floor
        return (climb + math.sqrt(max(climb**2 + 2 * self.gravity * height, 0))) / self.gravity

    def at(self, seconds: float) -> Vec:
        """Returns the location of its centre after so many seconds."""
        (x, y, z), (vx, vy, vz) = self.enemy.location, self.enemy.velocity
        if self.airborne:
            flying = max(min(seconds, self.landing_seconds()), 0)
            z += (vz - self.gravity * flying / 2) * flying
            # The extra speed of a dodge or a push ends with the landing.
            seconds = flying + (seconds - flying) * min(RUN_SPEED / (math.hypot(vx, vy) or 1), 1)
        x, y = x + vx * seconds, y + vy * seconds
        if self.wall is None:
            return x, y, z
        (wx, wy, wz), (nx, ny, nz) = self.wall.hit_location, self.wall.hit_normal
        gap = (x - wx) * nx + (y - wy) * ny + (z - wz) * nz
        if nz >= _STEEPEST_FLOOR:  # a ramp, which it runs up
            return x, y, z + max(HALF_HEIGHT - gap / nz, 0)
        overlap = max(RADIUS - gap, 0)
        return x + nx * overlap, y + ny * overlap, z
