"""This module converts between directions and the game's angles, of which 65536 rotation units make a full turn.

Yaw is measured from +x towards +y, and pitch upwards from the horizontal.
"""

from math import atan2, cos, hypot, pi, sin

RADIANS_PER_ROT = pi / 32768
ROT_PER_RADIAN = 32768 / pi


def heading(pitch: float, yaw: float) -> tuple[float, float, float]:
    """Return the unit vector that points along a `pitch` and a `yaw`, both in rotation units."""
    pitch *= RADIANS_PER_ROT
    yaw *= RADIANS_PER_ROT
    level = cos(pitch)
    return level * cos(yaw), level * sin(yaw), sin(pitch)


def angles(direction: tuple[float, float, float]) -> tuple[float, float]:
    """Return the pitch and the yaw of a `direction`, in rotation units. The vector may have any length."""
    x, y, z = direction
    return atan2(z, hypot(x, y)) * ROT_PER_RADIAN, atan2(y, x) * ROT_PER_RADIAN


def turn(start: float, end: float) -> float:
    """Return the shorter turn from the angle `start` to the angle `end`, from -32768 to 32768 rotation units."""
    return (end - start + 32768) % 65536 - 32768
