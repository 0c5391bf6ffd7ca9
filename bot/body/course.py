"""This module predicts where a moving enemy will be."""

import math
from typing import NamedTuple

from bot.senses.enemies import Enemy
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import HALF_HEIGHT, RADIUS, RUN_SPEED

_STEEPEST_FLOOR = 0.7  # a surface is a floor if its normal has at least this upward component


class Course(NamedTuple):
    """A `Course` is an enemy's predicted path: it keeps its velocity, slides along walls, and falls if airborne."""

    enemy: Enemy
    gravity: float
    floor: float  # the height of the ground where it is going
    wall: m.TraceResult | None = None  # the ray that met a surface ahead of it

    @property
    def airborne(self) -> bool:
        """Return whether the enemy is in the air."""
        return abs(self.enemy.velocity[2]) >= 1

    def landing_seconds(self) -> float:
        """Return the time until the enemy lands, or 0 if it is on the ground."""
        if not self.airborne:
            return 0.0
        climb, height = self.enemy.velocity[2], self.enemy.location[2] - HALF_HEIGHT - self.floor
        return (climb + math.sqrt(max(climb**2 + 2 * self.gravity * height, 0))) / self.gravity

    def at(self, seconds: float) -> Vec:
        """Return the predicted location of the enemy's centre after so many seconds."""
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
