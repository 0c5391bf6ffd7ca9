"""This module works out how far and how high a body jumps. Its figures are estimates, independent of the arena's."""

import math

from gamebots_client import commands
from mapdata.body import GRAVITY

RUN_SPEED = 440.0
_JUMP_SPEED = 340.0
_WEAK_JUMP_SPEEDS = (150.0, 200.0, 250.0, 300.0)  # for low gravity, in which a full jump flies far past its goal
_SECOND_JUMP_SPEEDS = (100.0, 200.0, 300.0, 415.0)
# The seconds between the two jumps, in normal gravity. The first is just past the top of the first jump.
_HIGH_DELAY, _LONG_DELAY = 0.4, 0.55
_LEDGE_CLEARANCE = 20.0
_FIRM_GROUND = 100.0  # the length of a link that is assumed to have floor under it, at both ends together
_SPARE_RANGE = 0.9  # the share of a jump's range that is counted on


def highest_jump(gravity: float) -> commands.Jump:
    """Return the command for the double jump that gains the most height."""
    return commands.Jump(True, _HIGH_DELAY * (GRAVITY / gravity), _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])


def longest_jump(gravity: float) -> commands.Jump:
    """Return the command for the double jump that covers the most distance."""
    return commands.Jump(True, _LONG_DELAY * (GRAVITY / gravity), _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])


def jump_for(distance: float, rise: float, gravity: float, double: bool) -> commands.Jump | None:
    """Return the weakest jump that carries a running body over `distance` and up by `rise`, or None if none does.

    With `double`, the map's author has asked for a double jump.
    """
    if gravity < GRAVITY:
        double = False  # in low gravity, a forced double jump would only overshoot
        for speed in _WEAK_JUMP_SPEEDS:
            if _range(0.0, 0.0, speed, rise, gravity) >= distance:
                return commands.Jump(force=speed)
    if not double and _range(0.0, 0.0, _JUMP_SPEED, rise, gravity) >= distance:
        return commands.Jump()
    for usual_delay, speed in (*((_HIGH_DELAY, speed) for speed in _SECOND_JUMP_SPEEDS), (_LONG_DELAY, 415.0)):
        delay = usual_delay * (GRAVITY / gravity)
        height = _JUMP_SPEED * delay - gravity * delay * delay / 2
        if _range(delay, height, speed, rise, gravity) >= distance:
            return commands.Jump(True, delay, _JUMP_SPEED + speed)
    return None


def can_rise(rise: float, gravity: float) -> bool:
    """Return whether any jump gains this height."""
    return jump_for(0.0, rise, gravity, double=True) is not None


def can_run_off(distance: float, rise: float, gravity: float) -> bool:
    """Return whether a body that runs off a ledge at a link's start lands on the floor at its end."""
    return distance <= RUN_SPEED * math.sqrt(2 * max(-rise, 0.0) / gravity) + _FIRM_GROUND


def at_full_stretch(distance: float, rise: float, gravity: float) -> bool:
    """Return whether the longest jump, with no safety margin, reaches the floor at the end of so long a link."""
    return jump_for(_SPARE_RANGE * (distance - _FIRM_GROUND), rise, gravity, double=True) is not None


def _range(elapsed: float, height: float, speed: float, rise: float, gravity: float) -> float:
    """Return how far a body gets before it sinks to `rise`, from its height and upward speed `elapsed` into a jump."""
    spare = height + speed * speed / (2 * gravity) - rise
    if spare < _LEDGE_CLEARANCE:
        return -math.inf
    return _SPARE_RANGE * RUN_SPEED * (elapsed + speed / gravity + math.sqrt(2 * spare / gravity))
