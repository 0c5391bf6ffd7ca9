"""Motor control: turns the parts of an action into one tick's commands, with no navigation."""

import math

from bot import Decision, OwnBehaviour, Tick
from gamebots_client import Command, Vec, commands
from mapdata.angles import RADIANS_PER_ROT

LABEL = "motor"

MOVES = (None, 0, 45, 90, 135, 180, -135, -90, -45)
"""The directions to run in, as degrees to the right of where the body is told to face. None stands still."""
TURNS = (0, -3, 3, -10, 10, -30, 30, -80, 80)
"""Degrees to the right. A body turns at most 82 in a quarter of a second."""
LEAPS = ("none", "jump", "double jump", "dodge")
TRIGGERS = ("hold", "fire")
PARTS = (MOVES, TURNS, LEAPS, TRIGGERS)

_STRIDE = 1000.0  # further than a body runs between two batches
_HORIZON = 50_000.0  # so far that running does not change the bearing of what the body looks at
_RANGE = 1000.0  # of a shot with no enemy in sight


def motor_decision(tick: Tick, move: int, turn: int, leap: int, trigger: int) -> Decision:
    """Returns the decision for four indexes into PARTS. Its aim is a place straight ahead, once the body has turned."""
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
    """Returns the command for one of LEAPS. A dodge goes at `angle` to the present facing."""
    if leap == "dodge":
        return [commands.Dodge((100 * math.cos(angle), 100 * math.sin(angle), 0.0))]  # the wire has two decimals
    return [] if leap == "none" else [commands.Jump(double_jump=leap == "double jump" or None)]


def _target(tick: Tick, yaw: float) -> Vec:
    """Returns where to fire. As in Doom, the agent sets the bearing, and the enemy in sight the range and height."""
    if tick.enemy is None:
        return _ahead(tick.location, yaw, _RANGE)
    (x, y, _), enemy = tick.location, tick.enemy.location
    return _ahead((x, y, enemy[2]), yaw, math.hypot(enemy[0] - x, enemy[1] - y))


def _ahead(start: Vec, yaw: float, distance: float) -> Vec:
    return start[0] + distance * math.cos(yaw), start[1] + distance * math.sin(yaw), start[2]
