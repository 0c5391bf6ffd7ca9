"""This module finds where a dodge can land safely, and makes the command for it."""

import math

from bot.navigation.lanes import Lanes
from bot.navigation.legs import level_distance
from gamebots_client import Vec, commands
from mapdata.angles import RADIANS_PER_ROT
from mapdata.body import GRAVITY

DODGE_INTERVAL = 1.1  # the server drops a dodge within 1 s of another; the rest allows for delay on the way
DODGE_SECONDS = 2 * 210.0 / GRAVITY  # the time in the air, over level ground and in normal gravity
_DODGE_SPEED = 660.0
_LOW_GRAVITY = 0.9 * GRAVITY
_FAST_TURN = math.radians(10)  # a turn of this angle moves the landing 50 units aside
_LEEWAY = math.radians(30)  # the most by which a dodge may differ from the wanted direction
_SAME_LEVEL = 24.0  # about the height that a dodge gains


def dodge_length(gravity: float) -> float | None:
    """Return how far a dodge flies over level ground, or None in low gravity, where the game's bots do not dodge."""
    return None if gravity < _LOW_GRAVITY else _DODGE_SPEED * DODGE_SECONDS * (GRAVITY / gravity)


def is_turning_fast(yaw_before: float, yaw: float, here: Vec, focus: Vec | None) -> bool:
    """Return whether the body has turned far since the last batch and, if its `focus` is known, still has far to turn.

    This matters because the server takes a dodge's direction relative to the body's yaw when the command arrives, which
    is a tick or more from now.
    """
    if abs(math.remainder((yaw - yaw_before) * RADIANS_PER_ROT, math.tau)) <= _FAST_TURN:
        return False
    return focus is None or abs(math.remainder(_bearing(focus, here, yaw), math.tau)) > _FAST_TURN


def landings(lanes: Lanes, here: Vec, direction: Vec, length: float) -> list[Vec]:
    """Return the places on lanes that a dodge in about this direction reaches, the best aligned first."""
    scale = length / (math.hypot(direction[0], direction[1]) or math.inf)
    wished = here[0] + direction[0] * scale, here[1] + direction[1] * scale, here[2]
    chord = 2 * length * math.sin(_LEEWAY / 2)
    found = sorted(
        (miss, spot)
        for spot in lanes.crossings(here, length, wished)
        if (miss := level_distance(spot, wished)) <= chord and abs(spot[2] - here[2]) <= _SAME_LEVEL
    )
    return [spot for _, spot in found]


def dodge_to(landing: Vec, here: Vec, yaw: float) -> commands.Dodge:
    """Return the command for a dodge to `landing`. The server takes its direction relative to the body's `yaw`."""
    angle = _bearing(landing, here, yaw)
    # The vector is long, because the wire has only two decimals.
    return commands.Dodge((100 * math.cos(angle), 100 * math.sin(angle), 0.0))


def _bearing(place: Vec, here: Vec, yaw: float) -> float:
    """Return the angle in radians between the body's facing and the direction to a place."""
    return math.atan2(place[1] - here[1], place[0] - here[0]) - yaw * RADIANS_PER_ROT
