"""This module decides when to leave the ground on a jump or drop link, and which jump to use."""

import math

from bot.navigation.jumps import RUN_SPEED, at_full_stretch, can_run_off, highest_jump, jump_for, longest_jump
from bot.navigation.legs import STEP, Leg, level_distance
from gamebots_client import Vec, commands
from mapdata.body import GRAVITY

_RUN_UP = 30.0
_STANDING_START = 140.0  # the range lost by a jump with no run-up
_HIGH = 70.0  # above this rise in normal gravity, height matters more than length


def take_off(
    leg: Leg, here: Vec, velocity: Vec, gravity: float, *, failures: int, jumped: bool, updates: bool
) -> commands.Jump | None:
    """Return the jump to make now on this leg, or None.

    `failures` counts the earlier failures of the leg's link. `jumped` says whether the body has already jumped on this
    try, and `updates` says whether the server sends UPD lines.
    """
    link = leg.link
    assert link
    length, downward = level_distance(leg.start, leg.end), leg.end[2] < leg.start[2] - STEP
    distance, rise = level_distance(here, leg.end), leg.end[2] - here[2]
    if downward and rise > -STEP / 2:
        return None  # it is already down
    if jumped and (not downward or can_run_off(distance, rise, gravity)):
        return None  # a second jump is only for a body that came down before the edge
    # A link does not say where its gap is. So after one failure the body jumps from the link's very start. After
    # another, if the link leads down, it runs off without jumping, since the way may be through a hole.
    guess = failures % (3 if downward and leg.way == "jump" and not link.needed_jump else 2)
    early = guess == 1
    if guess == 2 or (leg.way == "drop" and not early):
        return None
    pace = sum(v * (b - a) for v, a, b in zip(velocity[:2], here, leg.end, strict=False)) / (distance or 1.0)
    if pace < 0.9 * math.hypot(*velocity[:2]):
        return None  # it is still turning towards the leg's end
    if pace <= 0.7 * RUN_SPEED and length - distance <= _RUN_UP:
        # Without UPD lines, the next chance to jump may come beyond the edge.
        return None if updates else jump_for(distance + _STANDING_START, rise, gravity, link.force_double_jump)
    jump = jump_for(distance, rise, gravity, link.force_double_jump)
    if jump is None and (early or link.needed_jump or at_full_stretch(length, rise, gravity)):  # jump at once
        return highest_jump(gravity) if rise * gravity > _HIGH * GRAVITY else longest_jump(gravity)
    return jump
