"""The game's angles, in rot: 65536 to the turn. Yaw goes from +x towards +y, and pitch upward."""

from math import atan2, cos, hypot, pi, sin

RADIANS_PER_ROT = pi / 32768
ROT_PER_RADIAN = 32768 / pi


def heading(pitch: float, yaw: float) -> tuple[float, float, float]:
    """The unit vector of a rotation."""
    pitch *= RADIANS_PER_ROT
    yaw *= RADIANS_PER_ROT
    level = cos(pitch)
    return level * cos(yaw), level * sin(yaw), sin(pitch)


def angles(direction: tuple[float, float, float]) -> tuple[float, float]:
    """The pitch and yaw of a direction."""
    x, y, z = direction
    return atan2(z, hypot(x, y)) * ROT_PER_RADIAN, atan2(y, x) * ROT_PER_RADIAN


def turn(start: float, end: float) -> float:
    """The shorter turn from one angle to another."""
    return (end - start + 32768) % 65536 - 32768
