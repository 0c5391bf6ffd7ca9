"""This module carries out a pawn's orders to move and to look, one step at a time."""

from math import atan2, hypot

from arena.combat import damage
from arena.rules import INSTANT, STEP
from arena.world.contestant import Pawn
from arena.world.geometry import UP, ZERO, along, between, unit
from arena.world.match import Match
from arena.world.physics import WALK_FACTOR, Contact
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.angles import ROT_PER_RADIAN, heading
from mapdata.body import RADIUS

_NOTICE_INTERVAL = 0.5 - INSTANT  # the least time between two WAL messages, or two BMP messages
_STILL = (0.0, 0.0)
_LANDED = encode(m.Landed(UP))


def set_route(pawn: Pawn, route: list[Vec]) -> None:
    """Make a pawn run to each of these points in turn, in place of any earlier movement."""
    pawn.route, pawn.leg_deadline, pawn.legs_keep_focus = route, None, None
    pawn.running_ahead = pawn.stops_on_landing = False


def stop(pawn: Pawn) -> None:
    """Halt a pawn at once, or on landing if it is in the air."""
    set_route(pawn, [])
    pawn.wish = _STILL
    if pawn.body.on_ground:
        pawn.body.velocity = ZERO
    else:
        pawn.stops_on_landing = True


def run_ahead(pawn: Pawn) -> None:
    """Make a pawn keep running towards where it was last told to look, as CMOVE does."""
    x, y, _ = between(pawn.body.location, pawn.look_point)
    set_route(pawn, [])
    pawn.running_ahead, pawn.wish, pawn.focus = True, unit((x, y, 0.0))[:2], None


def move(match: Match, pawn: Pawn) -> None:
    """Move a pawn's body by one step, and report any wall, ledge or landing to its player."""
    body = pawn.body
    if pawn.route:
        _follow_route(pawn, match.time)
    elif pawn.running_ahead:
        pawn.focal_point = pawn.look_point = along(body.location, (*pawn.wish, 0.0), 500)
    if pawn.second_leap and pawn.second_leap[0] <= match.time + INSTANT:
        leap, pawn.second_leap = pawn.second_leap[1], None
        if isinstance(leap, tuple):
            body.dodge(*leap)
        else:
            body.jump(leap)
    dx, dy = pawn.wish
    if contact := match.physics.move(body, dx, dy, STEP, pawn.speed):
        _meet(match, pawn, contact)


def turn(pawn: Pawn) -> None:
    """Turn a pawn by one step towards what it looks at, no faster than its rotation rate."""
    focus = pawn.focus
    if focus is None:
        fx, fy, fz = pawn.focal_point
    elif isinstance(focus, tuple):
        fx, fy, fz = focus
    else:
        fx, fy, fz = pawn.focal_point = focus.body.location
    x, y, z = pawn.body.location
    dx, dy = fx - x, fy - y
    if dx or dy:
        change = (atan2(dy, dx) * ROT_PER_RADIAN - pawn.yaw + 32768.0) % 65536.0 - 32768.0
        most = pawn.player.rotation_rate[1] * STEP
        pawn.yaw = (pawn.yaw + (most if change > most else -most if change < -most else change)) % 65536.0
    if fz != z or pawn.pitch:
        change = atan2(fz - z, hypot(dx, dy)) * ROT_PER_RADIAN - pawn.pitch
        most = pawn.player.rotation_rate[0] * STEP
        pawn.pitch += most if change > most else -most if change < -most else change


def bump(pawn: Pawn, other: Pawn, now: float) -> None:
    """Tell a pawn's player, with BMP, that it has run into another body, unless it was told so recently."""
    if now - pawn.bumped_at >= _NOTICE_INTERVAL:
        pawn.bumped_at = now
        pawn.player.out.append(encode(m.Bumped(other.player.id, other.body.location)))


def facing(pawn: Pawn, relative_yaw: float) -> tuple[float, float]:
    """Return the horizontal unit vector at `relative_yaw` from the way that a pawn faces."""
    return heading(0, pawn.yaw + relative_yaw)[:2]


def _follow_route(pawn: Pawn, now: float) -> None:
    """Steer along the route. A leg ends within a body's radius of its goal, or when it has taken too long."""
    x, y, _ = pawn.body.location
    route = pawn.route
    while route:
        goal = route[0]
        dx, dy = goal[0] - x, goal[1] - y
        distance = hypot(dx, dy)
        if pawn.leg_deadline is None:
            speed = pawn.speed * WALK_FACTOR if pawn.body.walking or pawn.body.crouch else pawn.speed
            pawn.leg_deadline = now + 1 + 1.3 * distance / speed
            if pawn.legs_keep_focus is None:
                pawn.legs_keep_focus = pawn.focus is not None
            if pawn.focus is None or not pawn.legs_keep_focus:
                pawn.focus, pawn.focal_point = None, goal
        if distance > RADIUS and now < pawn.leg_deadline:
            pawn.wish = dx / distance, dy / distance
            return
        del route[0]
        pawn.leg_deadline = None
    pawn.focal_point = pawn.look_point
    stop(pawn)


def _meet(match: Match, pawn: Pawn, contact: Contact) -> None:
    out, body = pawn.player.out, pawn.body
    if contact.wall and match.time - pawn.hit_wall_at >= _NOTICE_INTERVAL:
        pawn.hit_wall_at = match.time
        out.append(encode(m.HitWall(match.level_id, contact.wall, body.location)))
    if contact.teleported and pawn.route:
        pawn.leg_deadline = match.time  # which ends this leg of a MOVE
    if contact.ledge:
        out.append(encode(m.AtLedge(not body.walking, body.location)))
        if body.walking:
            stop(pawn)
    if contact.landed is not None:
        out.append(_LANDED)
        damage.land(match, pawn, contact.landed)
        if pawn.stops_on_landing:
            stop(pawn)
