"""This module has the arena's vector arithmetic, and the test of a ray against a body."""

from math import cos, hypot, sin, sqrt, tau
from random import Random

from gamebots_client import Rot, Vec
from mapdata.angles import angles
from mapdata.body import HALF_HEIGHT, RADIUS

UP: Vec = (0.0, 0.0, 1.0)
ZERO: Vec = (0.0, 0.0, 0.0)


def along(start: Vec, direction: Vec, amount: float) -> Vec:
    """Return `start` plus `amount` times `direction`."""
    return start[0] + direction[0] * amount, start[1] + direction[1] * amount, start[2] + direction[2] * amount


def between(start: Vec, end: Vec) -> Vec:
    """Return the vector from `start` to `end`."""
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def scaled(vector: Vec, factor: float) -> Vec:
    """Return a vector multiplied by a number."""
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


def dot(a: Vec, b: Vec) -> float:
    """Return the dot product of two vectors."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def unit(vector: Vec) -> Vec:
    """Return a vector scaled to length 1. The zero vector stays zero."""
    x, y, z = vector
    length = hypot(x, y, z) or 1.0
    return x / length, y / length, z / length


def any_direction(rng: Random) -> Vec:
    """Return a unit vector that is drawn uniformly from all directions."""
    z, angle = 2 * rng.random() - 1, tau * rng.random()
    level = sqrt(1 - z * z)
    return level * cos(angle), level * sin(angle), z


def rotator(direction: Vec) -> Rot:
    """Return the pitch, yaw and roll of a direction, in whole rotation units."""
    pitch, yaw = angles(direction)
    return int(pitch), int(yaw), 0


def clamp(value: float, limit: float) -> float:
    """Return `value` limited to the range from `-limit` to `limit`."""
    return limit if value > limit else -limit if value < -limit else value


def meets_body(start: Vec, ray: Vec, centre: Vec, crouch: float, margin: float = 0.0) -> float | None:
    """Return the fraction of `ray` after which it first touches a body, or None if it misses.

    The body is an upright cylinder about `centre`, whose top is lowered by `crouch`, and which is grown by `margin`.
    """
    x, y = start[0] - centre[0], start[1] - centre[1]
    dx, dy, dz = ray
    radius = RADIUS + margin
    a, b, c = dx * dx + dy * dy, x * dx + y * dy, x * x + y * y - radius * radius
    if a < 1e-12:
        if c > 0:
            return None
        enter, leave = 0.0, 1.0
    else:
        discriminant = b * b - a * c
        if discriminant < 0:
            return None
        root = sqrt(discriminant)
        enter, leave = (-b - root) / a, (root - b) / a
        if enter > 1 or leave < 0:
            return None
    z, half = start[2] - centre[2] + crouch / 2, HALF_HEIGHT - crouch / 2 + margin
    if dz:
        low, high = sorted(((-half - z) / dz, (half - z) / dz))
        enter, leave = max(enter, low), min(leave, high)
    elif abs(z) > half:
        return None
    enter = max(enter, 0.0)
    return enter if enter <= min(leave, 1.0) else None
