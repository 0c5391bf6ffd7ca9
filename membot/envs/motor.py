"""This module turns a motor-control action into one tick's commands, with no navigation."""

import math

from bot import Decision, OwnBehaviour, Tick
from gamebots_client import Command, Vec, commands
from mapdata.angles import RADIANS_PER_ROT

LABEL = "motor"

MOVES = (None, 0, 45, 90, 135, 180, -135, -90, -45)
"""These are the directions to run in, as degrees to the right of where the body is told to face. None stands still."""
TURNS = (0, -3, 3, -10, 10, -30, 30, -80, 80)
"""These are the turns, in degrees to the right. A body turns at most 82 in a quarter of a second."""
LEAPS = ("none", "jump", "double jump", "dodge")
TRIGGERS = ("hold", "fire")
PARTS = (MOVES, TURNS, LEAPS, TRIGGERS)

_STRIDE = 1000.0  # the distance to a move's goal, which is farther than a body runs between two batches
_HORIZON = 50_000.0  # the body looks at a place this far away, so that running does not change its bearing
_RANGE = 1000.0  # how far ahead a shot is aimed when no enemy is in sight


def motor_decision(tick: Tick, move: int, turn: int, leap: int, trigger: int) -> Decision:
    """Return the decision for an action whose four parts are indexes into `MOVES`, `TURNS`, `LEAPS` and `TRIGGERS`.

    If it fires, it aims at a place that lies straight ahead once the body has turned.
    """
    assert tick.batch.me
    turning = math.radians(TURNS[turn])
    yaw = tick.batch.me.rotation[1] * RADIANS_PER_ROT + turning
    direction, horizon = MOVES[move], _ahead(tick.location, yaw, _HORIZON)
    orders = _leap(LEAPS[leap], turning + math.radians(direction or 0))
    if direction is None:
        orders += [commands.Stop(), commands.TurnTo(location=horizon)]
    else:
        goal = _ahead(tick.location, yaw + math.radians(direction), _STRIDE)
        orders.append(commands.Move(goal, focus_location=horizon))
    legs = OwnBehaviour(LABEL, lambda tick, face: orders)
    return Decision(legs, aim=_target(tick, yaw) if TRIGGERS[trigger] == "fire" else "hold")


def _leap(leap: str, angle: float) -> list[Command]:
    """Return the commands for one of `LEAPS`. A dodge goes at `angle`, in radians, to the present facing."""
    if leap == "dodge":
        return [commands.Dodge((100 * math.cos(angle), 100 * math.sin(angle), 0.0))]  # long, for the wire's rounding
    return [] if leap == "none" else [commands.Jump(double_jump=leap == "double jump" or None)]


def _target(tick: Tick, yaw: float) -> Vec:
    """Return where to fire. As in Doom, the agent sets the bearing, and the enemy in sight the range and height."""
    if tick.enemy is None:
        return _ahead(tick.location, yaw, _RANGE)
    (x, y, _), enemy = tick.location, tick.enemy.location
    return _ahead((x, y, enemy[2]), yaw, math.hypot(enemy[0] - x, enemy[1] - y))


def _ahead(start: Vec, yaw: float, distance: float) -> Vec:
    return start[0] + distance * math.cos(yaw), start[1] + distance * math.sin(yaw), start[2]
