"""Where a dodge can land safely, and the command that makes it."""

import math

from bot.navigation.jumps import GRAVITY
from bot.navigation.lanes import Lanes
from bot.navigation.legs import level_distance
from gamebots_client import Vec, commands
from mapdata.angles import RADIANS_PER_ROT

DODGE_INTERVAL = 1.1  # the server drops a dodge within 1 s of another; the rest allows for delay on the way
DODGE_SECONDS = 2 * 210.0 / GRAVITY  # in the air, over level ground
DODGE_LENGTH = 660.0 * DODGE_SECONDS
_LEEWAY = math.radians(30)
_SAME_LEVEL = 24.0  # about the height that a dodge gains


def landings(lanes: Lanes, here: Vec, direction: Vec) -> list[Vec]:
    """The places on lanes that a dodge in about this direction reaches, the best aligned first."""
    scale = DODGE_LENGTH / (math.hypot(direction[0], direction[1]) or math.inf)
    wished = here[0] + direction[0] * scale, here[1] + direction[1] * scale, here[2]
    chord = 2 * DODGE_LENGTH * math.sin(_LEEWAY / 2)
    found = sorted(
        (miss, spot)
        for spot in lanes.crossings(here, DODGE_LENGTH, wished)
        if (miss := level_distance(spot, wished)) <= chord and abs(spot[2] - here[2]) <= _SAME_LEVEL
    )
    return [spot for _, spot in found]


def dodge_to(landing: Vec, here: Vec, yaw: float) -> commands.Dodge:
    """The server takes the direction relative to the body's `yaw`."""
    angle = math.atan2(landing[1] - here[1], landing[0] - here[0]) - yaw * RADIANS_PER_ROT
    return commands.Dodge((100 * math.cos(angle), 100 * math.sin(angle), 0.0))  # long, as the wire has two decimals
