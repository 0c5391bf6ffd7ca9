"""How far and how high a body jumps. The figures are the bot's own estimates, apart from the arena's."""

import math

from gamebots_client import commands

RUN_SPEED = 440.0
GRAVITY = 950.0
_JUMP_SPEED = 340.0
_SECOND_JUMP_SPEEDS = (100.0, 200.0, 300.0, 415.0)
_SECOND_JUMP_DELAY = 0.4  # just past the top of the first
_LEDGE_CLEARANCE = 20.0
_FIRM_GROUND = 100.0  # of a link's length, at its two ends together
_SPARE_RANGE = 0.9  # the share of a jump's range that is counted on


HIGHEST_JUMP = commands.Jump(True, _SECOND_JUMP_DELAY, _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])
LONGEST_JUMP = commands.Jump(True, 0.55, _JUMP_SPEED + _SECOND_JUMP_SPEEDS[-1])


def jump_for(distance: float, rise: float, double: bool) -> commands.Jump | None:
    """The gentlest jump that carries a running body so far and so high; None if none does."""
    if not double and _range(0.0, 0.0, _JUMP_SPEED, rise) >= distance:
        return commands.Jump()
    for delay, speed in (*((_SECOND_JUMP_DELAY, speed) for speed in _SECOND_JUMP_SPEEDS), (0.55, 415.0)):
        height = _JUMP_SPEED * delay - GRAVITY * delay * delay / 2
        if _range(delay, height, speed, rise) >= distance:
            return commands.Jump(True, delay, _JUMP_SPEED + speed)
    return None


def can_rise(rise: float) -> bool:
    """Whether any jump gains this height."""
    return jump_for(0.0, rise, double=True) is not None


def can_run_off(distance: float, rise: float) -> bool:
    """Whether a body that runs off a ledge at a link's start comes down on the firm ground at its end."""
    return distance <= RUN_SPEED * math.sqrt(2 * max(-rise, 0.0) / GRAVITY) + _FIRM_GROUND


def at_full_stretch(distance: float, rise: float) -> bool:
    """Whether the longest jump, with nothing to spare, gets to the firm ground at the end of so long a link."""
    return jump_for(_SPARE_RANGE * (distance - _FIRM_GROUND), rise, double=True) is not None


def _range(elapsed: float, height: float, speed: float, rise: float) -> float:
    """How far a body gets before it sinks to `rise`, given its height and upward speed some time into a jump."""
    spare = height + speed * speed / (2 * GRAVITY) - rise
    if spare < _LEDGE_CLEARANCE:
        return -math.inf
    return _SPARE_RANGE * RUN_SPEED * (elapsed + speed / GRAVITY + math.sqrt(2 * spare / GRAVITY))
