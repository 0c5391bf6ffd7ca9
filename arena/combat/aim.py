"""This module is the game's aim model for bots. It works out where a shot is meant to go, and how far it strays."""

from math import atan2, dist, hypot, pi, sqrt, tan

from arena.equipment.weapons import Flight, Mode
from arena.world.contestant import Pawn
from arena.world.geometry import ZERO, along, between, clamp, dot, unit
from arena.world.match import Match
from gamebots_client import Vec
from mapdata.angles import RADIANS_PER_ROT, ROT_PER_RADIAN, angles, heading, turn
from mapdata.body import GRAVITY, HALF_HEIGHT, RADIUS

_TURN_LIMIT = 8192  # the most that a shot's yaw may differ from the way that its shooter faces
_NEAR_WALL = 400.0
_MELEE_THREAT = 1000.0
_FLOOR_NORMAL_Z = 0.7


def target_point(pawn: Pawn) -> Vec:
    """Return the point that a pawn shoots at: its target if it has one, and otherwise where it looks."""
    target = pawn.target
    return target.body.location if isinstance(target, Pawn) else target or pawn.look_point


def aim(match: Match, pawn: Pawn, mode: Mode, start: Vec) -> tuple[float, float]:
    """Return the pitch and yaw of one shot, before the weapon's own spread. A person's shot follows the view."""
    if pawn.player.human:
        return pawn.pitch, pawn.yaw
    target = pawn.target if isinstance(pawn.target, Pawn) else None
    spot = target_point(pawn)
    distance = dist(spot, pawn.body.location)
    melee_threat = target is not None and target is pawn.enemy and target.gun.weapon.facts.melee
    melee_threat = melee_threat and distance < _MELEE_THREAT
    error = _yaw_error(match, pawn, mode, spot, target, melee_threat)
    flight = mode.flight
    if target:
        if flight and pawn.player.leads:
            spot = _lead(match, target, start, distance / (flight.aim_speed or flight.speed))
        feet = _feet(match, pawn, target, spot, melee_threat) if flight and flight.aims_at_feet else None
        spot = feet or _centre_or_head(match, target, spot, start)
    pitch, yaw = angles(between(start, spot))
    if flight and flight.falls:
        pitch = _lob(start, spot, flight, match.level.gravity)
    if target:
        return _avoid_near_wall(match, pawn, start, min(dist(start, spot), _NEAR_WALL), pitch, yaw, error)
    return pitch, _within_turn_limit(pawn, yaw + error)


def _yaw_error(match: Match, pawn: Pawn, mode: Mode, spot: Vec, target: Pawn | None, melee_threat: bool) -> float:
    """Draw the error of one shot's yaw, in rotation units.

    It is uniform within a limit that falls with skill, and grows with the target's motion across the view, with a
    recent wound, and while either body is in the air.
    """
    random, body, skill = match.rng.random, pawn.body, pawn.player.skill
    ability = skill + pawn.player.accuracy
    velocity = target.body.velocity if target else ZERO
    line = between(body.location, spot)
    coming_line = along(along(line, velocity, 1.2), body.velocity, -1.0)
    widest = mode.aim_error * min(5.0, 12 - 11 * dot(unit(line), unit(coming_line)))
    widest *= 0.5 if melee_threat else 3.3 - 0.38 * (min(ability, 8) + 0.5 * random())
    if target is None or velocity == ZERO:
        widest *= 0.2 + 0.1 * (7 - skill)
    elif ability > 5:
        wx, wy = target.wish
        if not (wx or wy) or wx * velocity[0] + wy * velocity[1] > 0.95 * hypot(velocity[0], velocity[1]):
            widest *= 0.8
    if match.time - pawn.hurt_at < 0.2 and (skill < 6 or random() < 0.5):
        widest *= 1.3
    if not body.on_ground or (target and not target.body.on_ground):
        widest *= 1.6 - 0.04 * ability
    error = widest * (2 * random() - 1)
    if abs(error) > 700:
        widest_miss, distance = (320 if mode.flight else 100) + RADIUS, hypot(*line)
        if abs(tan(error * RADIANS_PER_ROT)) * distance > widest_miss:
            return clamp(error, atan2(widest_miss, distance) * ROT_PER_RADIAN)
    return error


def _lead(match: Match, target: Pawn, start: Vec, seconds: float) -> Vec:
    """Return where to aim so that a projectile which flies for `seconds` meets a moving target."""
    random, body = match.rng.random, target.body
    vx, vy, vz = body.velocity
    if not body.on_ground and match.level.gravity >= GRAVITY:  # in low gravity the real server predicts no fall
        vz += max(-400.0, -match.level.gravity * min(1.0, seconds))
    spot = along(body.location, (vx, vy, min(vz, 0.0)), seconds * min(1.0, 0.7 + 0.6 * random()))
    doubted = (
        body.on_ground
        and random() < 0.55
        and dist(spot, start) > 1000
        and dot(heading(0, target.yaw), unit(body.velocity)) < 0.71
    )
    if doubted or not match.physics.clear(start, spot):
        return body.location if random() < 0.3 else along(spot, between(spot, body.location), 0.5)
    return spot


def _feet(match: Match, pawn: Pawn, target: Pawn, spot: Vec, melee_threat: bool) -> Vec | None:
    """Return a point at the target's feet to aim an explosive at, or None if the bot aims at the body instead."""
    skill, falling = pawn.player.skill, not target.body.on_ground
    below = target.body.location[2] - pawn.body.location[2]
    if skill < 4 and not melee_threat:
        return None
    if not ((falling and below <= 80) or (below <= 19 and (melee_threat or skill > 6.5 * match.rng.random() - 0.5))):
        return None
    floor = match.physics.floor_under(spot)
    if floor is not None and spot[2] - floor <= HALF_HEIGHT + 6:
        spot = spot[0], spot[1], floor + 3
    elif floor is not None and not falling:
        return spot  # over a drop: there is no floor to aim at
    return spot if match.physics.clear(pawn.eye, spot) else None


def _centre_or_head(match: Match, target: Pawn, spot: Vec, start: Vec) -> Vec:
    """Return `spot` at the height of the target's centre, or of its head if a wall hides the centre."""
    centre = spot[0], spot[1], target.body.location[2]
    return centre if match.physics.clear(start, centre) else (spot[0], spot[1], centre[2] + 0.9 * HALF_HEIGHT)


def _lob(start: Vec, spot: Vec, flight: Flight, gravity: float) -> float:
    """Return the pitch of the lower arc through `spot`, or of the longest throw if `spot` is out of reach."""
    x, y, rise = between(start, spot)
    reach, square = hypot(x, y), (flight.aim_speed or flight.speed) ** 2
    discriminant = square * square - gravity * (gravity * reach * reach + 2 * rise * square)
    return ROT_PER_RADIAN * (pi / 4 if discriminant < 0 else atan2(square - sqrt(discriminant), gravity * reach))


def _avoid_near_wall(
    match: Match, pawn: Pawn, start: Vec, reach: float, pitch: float, yaw: float, error: float
) -> tuple[float, float]:
    """Return the shot's pitch and yaw, with its error mirrored if it would otherwise meet a wall nearby.

    If that does not help either, the shot is aimed away from the surface.
    """
    trace = match.physics.trace
    for sign in (1, -1):
        shot_yaw = _within_turn_limit(pawn, yaw + sign * error)
        end = along(start, heading(pitch, shot_yaw), reach)
        if (hit := trace(start, end)) is None:
            return pitch, shot_yaw
        if hit[1][2] >= _FLOOR_NORMAL_Z:
            break
    assert hit
    end = along(end, hit[1], 2 * HALF_HEIGHT)
    if pawn.player.skill >= 4 and (hit := trace(start, end)):
        end = along(end, hit[1], HALF_HEIGHT)
    return angles(between(start, end))


def _within_turn_limit(pawn: Pawn, yaw: float) -> float:
    return pawn.yaw + clamp(turn(pawn.yaw, yaw), _TURN_LIMIT)
