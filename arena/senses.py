"""What a pawn sees and hears, written as batches and UPD.

These lines are most of the arena's output, so they are formatted here and not by `encode`; a test holds them to it.
"""

# ruff: noqa: UP031 (percent formatting is the quickest for several floats)

from __future__ import annotations

from functools import lru_cache
from math import atan2, cos, dist, hypot, inf, radians
from typing import TYPE_CHECKING

from arena import rays
from arena.geometry import ZERO, between, dot, rotator, unit
from arena.player import Pawn, Sound
from arena.rules import INSTANT, STEP
from gamebots_client import Vec, encode
from gamebots_client import messages as m

if TYPE_CHECKING:
    from arena.match import Match
    from arena.movers import MoverState

CONE_DEGREES = 85.0
UPDATES_PER_BATCH = 5
_CONE_COSINE = cos(radians(CONE_DEGREES / 2))
_ALL_ROUND = 300.0  # anything nearer counts as inside the cone
_ITEM_SIGHT = 5000.0
SPOT_SENSE, _LIFT_CENTRE_SENSE, _MOVER_SENSE = 120.0, 500.0, 300.0  # known without looking
_PLAYER_COSINE, _PLAYER_SIGHT = -0.3, 12_000.0
_HEARING = 2000.0
_SOUND_REPEAT = 1.0
_MOST_SOUNDS_REMEMBERED = 256
_CHUNK_RADIUS = 220.0  # reported for a flak chunk, though it never bursts
_BATCHES_PER_SCORES = 5
_encode = lru_cache(maxsize=512)(encode)  # movers repeat the same few lines


def in_cone(pawn: Pawn, point: Vec) -> bool:
    line = between(pawn.eye, point)
    distance = hypot(*line)
    return distance < _ALL_ROUND or dot(line, pawn.view) > _CONE_COSINE * distance


def has_line(match: Match, pawn: Pawn, other: Pawn) -> bool:
    """Whether nothing hides both the head and the middle of `other`."""
    if pawn.looked_at == match.time and other in pawn.in_sight:
        return True
    eye = pawn.eye
    return match.physics.clear(eye, other.eye) or match.physics.clear(eye, other.body.location)


def can_see(match: Match, pawn: Pawn, other: Pawn) -> bool:
    if other is not pawn.enemy:
        line = between(pawn.body.location, other.body.location)
        distance = hypot(*line)
        if distance > _PLAYER_SIGHT or dot(line, pawn.view) < _PLAYER_COSINE * distance:
            return False
    return has_line(match, pawn, other)


def sound(match: Match, name: str, source: str, source_class: str, location: Vec, word: str = "HRN") -> None:
    key = source, name
    for pawn in match.pawns:
        if pawn.deaf_until.get(key, 0.0) <= match.time and dist(pawn.body.location, location) <= _HEARING:
            pawn.sounds[key] = Sound(word, source, source_class, location)
            pawn.deaf_until[key] = inf


def rotation(pawn: Pawn) -> tuple[int, int, int]:
    """The pitch has only 256 steps."""
    return round(pawn.pitch / 256) % 256 * 257, int(pawn.yaw), 0


def report(match: Match, pawn: Pawn) -> None:
    """Send the batch and the UPD that are due."""
    player, now = pawn.player, match.time
    place = "%.2f,%.2f,%.2f" % pawn.body.location
    speed = "%.2f,%.2f,%.2f" % pawn.body.velocity
    facing = f"{round(pawn.pitch / 256) % 256 * 257},{int(pawn.yaw)},0"
    if player.next_batch <= now + INSTANT:
        on_time = now - player.next_batch < STEP - INSTANT  # not so for the first batch of a life
        player.next_batch = (player.next_batch if on_time else now) + player.vision_time
        player.next_update = now
        _batch(match, pawn, place, facing, speed)
    next_update = player.next_update + player.vision_time / UPDATES_PER_BATCH
    player.next_update = next_update if next_update < player.next_batch else player.next_batch
    player.out.append(f"UPD {{Loc {place}}} {{Rot {facing}}} {{Vel {speed}}}")


def scores(match: Match) -> list[str]:
    return [f"PLS {{Id {p.id}}} {{Score {p.score}}} {{Deaths {p.deaths}}}" for p in match.players]


def mover_message(state: MoverState, *, in_batch: bool) -> m.Mover:
    mover = state.mover
    behaviour = "StandOpenTimed" if mover.is_lift else "TriggerOpenTimed"
    common = False, "Engine.Mover", state.moving, state.velocity, mover.move_time, mover.open_time, behaviour
    if in_batch:
        return m.Mover(mover.id, state.location, True, *common)
    return m.Mover(mover.id, state.location, None, *common, mover.location, (0, 0, 0), 0.0, mover.point)


def _batch(match: Match, pawn: Pawn, place: str, facing: str, speed: str) -> None:
    player, time = pawn.player, f"{match.time:.2f}"
    out = player.out
    out.append(f"BEG {{Time {time}}}")
    if player.batches_since_scores >= _BATCHES_PER_SCORES:
        player.batches_since_scores = 0
        out += scores(match)
    player.batches_since_scores += 1
    out.append(_self(match, pawn, place, facing, speed))
    pawn.in_sight = [other for other in match.pawns if other is not pawn and can_see(match, pawn, other)]
    pawn.looked_at = match.time
    out += map(_player, pawn.in_sight)
    nav_points = _items(match, pawn)
    if match.physics.movers:
        nav_points += _movers(match, pawn)
    if match.projectiles:
        _projectiles(match, pawn)
    if player.sees_nav_points:
        out += nav_points
    if pawn.sounds:
        _sounds(pawn, match.time)
    if player.auto_trace:
        out += rays.auto_trace(match, pawn)
    out.append(f"END {{Time {time}}}")


def _self(match: Match, pawn: Pawn, place: str, facing: str, speed: str) -> str:
    player, gun, body = pawn.player, pawn.gun, pawn.body
    primary, secondary = gun.rounds()
    floor, normal = match.floor_below(body)
    return (
        f"SLF {{Location {place}}} {{Health {pawn.health}}} {{Id SELF_{player.id}}} {{BotId {player.id}}} "
        f"{{Vehicle False}} {{Rotation {facing}}} {{Velocity {speed}}} {{Name {player.name}}} {{Team 255}} "
        f"{{Weapon {gun.id_of(gun.weapon)}}} {{Shooting {gun.trigger is not None}}} {{Armor {int(pawn.armour.total)}}} "
        f"{{SmallArmor {int(pawn.armour.small)}}} {{Adrenaline {player.adrenaline}}} {{Crouched False}} "
        f"{{Walking {body.walking}}} {{FloorLocation {place[: place.rindex(',')]},{floor:.2f}}} "
        f"{{FloorNormal {normal}}} {{Combo None}} {{UDamageTime {pawn.amplified_until:.2f}}} "
        f"{{PrimaryAmmo {primary}}} {{SecondaryAmmo {secondary}}} {{AltFiring {gun.trigger is True}}}"
    )


def _player(pawn: Pawn) -> str:
    player, gun = pawn.player, pawn.gun
    motion = "{Rotation %d,%d,%d} {Location %.2f,%.2f,%.2f} {Velocity %.2f,%.2f,%.2f}" % (
        *rotation(pawn),
        *pawn.body.location,
        *pawn.body.velocity,
    )
    return (
        f"PLR {{Id {player.id}}} {{Spectator False}} {motion} {{Name {player.name}}} {{Team 255}} {{Crouched False}} "
        f"{{Weapon {gun.weapon.facts.weapon_class}}} {{Firing {0 if gun.trigger is None else 1 + gun.trigger}}}"
    )


def _items(match: Match, pawn: Pawn) -> list[str]:
    """Send INV for each item in view, and return the NAV lines of item spots."""
    out, now, clear = pawn.player.out, match.time, match.physics.clear
    ex, ey, ez = eye = pawn.eye
    vx, vy, vz = pawn.view
    spots = []
    cell = match.level.space.cell_at(eye)
    for item, low, high in match.pickups.in_sight_of[cell] if cell else ():
        x, y, z = location = item.location
        x, y, z = x - ex, y - ey, z - ez
        distance = hypot(x, y, z)
        ahead = distance < _ALL_ROUND or (
            x * vx + y * vy + z * vz > _CONE_COSINE * distance and distance <= _ITEM_SIGHT
        )
        if ahead and low <= atan2(-y, -x) <= high and clear(eye, location):
            there = item.appears_at <= now
            if there:
                out.append(item.lines.item)
            spots.append(item.lines.spot[there])
    for item in match.pickups.near(centre := pawn.body.location):
        if dist(centre, item.location) <= SPOT_SENSE and (line := item.lines.spot[item.appears_at <= now]) not in spots:
            spots.append(line)
    for item in match.pickups.dropped:
        if _in_view(match, pawn, item.location):
            out.append(item.lines.item)
    return spots


def _in_view(match: Match, pawn: Pawn, point: Vec) -> bool:
    eye = pawn.eye
    return in_cone(pawn, point) and dist(eye, point) <= _ITEM_SIGHT and match.physics.clear(eye, point)


def _movers(match: Match, pawn: Pawn) -> list[str]:
    """Send MOV for each mover in view, and return the NAV lines of lift centres."""
    centres = []
    px, py, pz = centre = pawn.body.location
    for state in match.physics.movers:
        x, y, z = state.location
        point = match.level.graph.points[state.mover.point]
        dx, dy, dz = point.lift_offset or between(state.location, point.location)
        spot = x + dx, y + dy, z + dz
        near = max(abs(x - px), abs(y - py), abs(z - pz)) < _MOVER_SENSE
        if state.mover.is_lift:
            seen = _in_view(match, pawn, spot)
            if seen or dist(centre, spot) <= _LIFT_CENTRE_SENSE:
                centres.append(_encode(m.NavPoint(point.id, spot, True)))
        else:
            seen = not near and in_cone(pawn, spot) and _sees_door(match, pawn.eye, spot, max(state.mover.half_size))
        if near or seen:
            pawn.player.out.append(_encode(mover_message(state, in_batch=True)))
    return centres


def _sees_door(match: Match, eye: Vec, middle: Vec, half_size: float) -> bool:
    hit = match.physics.trace(eye, middle)
    return hit is None or (1 - hit[0]) * dist(eye, middle) <= half_size


def _projectiles(match: Match, pawn: Pawn) -> None:
    ex, ey, ez = eye = pawn.eye
    vx, vy, vz = pawn.view
    for projectile in match.projectiles:
        x, y, z = location = projectile.location
        distance = dist(eye, location)
        ahead = distance < _ALL_ROUND or (x - ex) * vx + (y - ey) * vy + (z - ez) * vz > _CONE_COSINE * distance
        if ahead and distance <= _ITEM_SIGHT and match.physics.clear(eye, location):
            speed, shooter = projectile.flight.speed, projectile.shooter
            pawn.player.out.append(
                "PRJ {Id %s} {Location %.2f,%.2f,%.2f} {ImpactTime %.2f} {Direction %.2f,%.2f,%.2f} {Speed %d.00} "
                "{Velocity %.2f,%.2f,%.2f} {Origin %.2f,%.2f,%.2f} {DamageRadius %d.00} {Type %s}"
                % (
                    projectile.id,
                    *location,
                    dist(pawn.body.location, location) / speed,
                    *unit(projectile.velocity),
                    speed,
                    *projectile.velocity,
                    *(shooter.body.location if shooter.alive else ZERO),
                    projectile.splash_radius or (0 if projectile.flight.acceleration else _CHUNK_RADIUS),
                    projectile.projectile_class,
                )
            )


def _sounds(pawn: Pawn, now: float) -> None:
    if len(pawn.deaf_until) > _MOST_SOUNDS_REMEMBERED:
        pawn.deaf_until = {key: until for key, until in pawn.deaf_until.items() if until > now}
    for key, (word, source, source_class, location) in pawn.sounds.items():
        line = between(pawn.body.location, location)
        pawn.player.out.append(
            "%s {Rotation %d,%d,%d} {Distance %.2f} {Source %s} {Type %s}"
            % (word, *rotator(line), hypot(*line), source, source_class)
        )
        pawn.deaf_until[key] = now + _SOUND_REPEAT
    pawn.sounds.clear()
