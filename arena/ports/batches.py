"""This module writes what a pawn perceives as the lines of batches and of UPD.

These lines are most of the arena's output, so for speed they are formatted here and not by `encode`. A test checks that
the two agree. Only `report` changes a pawn, so the other public functions can also serve an observer.
"""

# ruff: noqa: UP031 (percent formatting is the quickest for several floats)

from functools import lru_cache
from math import dist, floor, hypot

from arena.ports import rays, teams
from arena.ports.recurring import encode_recurring
from arena.rules import INSTANT, STEP
from arena.world import perception
from arena.world.contestant import Pawn
from arena.world.geometry import between, rotator, unit
from arena.world.items import SPOT_SENSE
from arena.world.match import Match
from arena.world.movers import MoverState
from arena.world.shots import Projectile
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import HALF_HEIGHT

UPDATES_PER_BATCH = 5
_LIFT_CENTRE_SENSE, _MOVER_SENSE = 500.0, 300.0  # in uu; one this near is reported even if out of view
_SOUND_REPEAT = 1.0
_MOST_SOUNDS_REMEMBERED = 256
_CHUNK_RADIUS = 220.0  # reported for a flak chunk, though it never bursts
_BATCHES_PER_SCORES = 5
_two_decimals = lru_cache(maxsize=64)("%.2f".__mod__)  # cached, for figures that seldom change


def rotation(pawn: Pawn) -> tuple[int, int, int]:
    """Return a pawn's rotation as the real server reports it, with only 256 steps of pitch."""
    return round(pawn.pitch / 256.0) % 256 * 257, floor(pawn.yaw), 0


def report(match: Match) -> None:
    """Send each batch and UPD that is due."""
    now = match.time
    due = now + INSTANT
    for pawn in match.pawns:
        player = pawn.player
        if player.next_update > due or not player.synchronous:
            continue
        if player.next_batch <= due:
            on_time = now - player.next_batch < STEP - INSTANT  # not so for the first batch of a life
            player.next_batch = (player.next_batch if on_time else now) + player.vision_time
            player.next_update = now
            _batch(match, pawn)
        next_update = player.next_update + player.vision_time / UPDATES_PER_BATCH
        player.next_update = next_update if next_update < player.next_batch else player.next_batch
        if player.out or not player.idle:
            player.out.append("UPD {Loc %s} {Rot %s} {Vel %s}" % _motion(match, pawn))


def _motion(match: Match, pawn: Pawn) -> tuple[str, str, str]:
    """Return a pawn's location, rotation and velocity as text, which is formatted at most once a step."""
    if pawn.motion_step != match.steps:
        (x, y, z), (pitch, yaw, _), (vx, vy, vz) = pawn.body.location, rotation(pawn), pawn.body.velocity
        speed = "%.2f,%.2f,%.2f" % (vx, vy, vz) if vz else "%.2f,%.2f,0.00" % (vx, vy)
        pawn.motion = "%.2f,%.2f,%s" % (x, y, _two_decimals(z)), f"{pitch},{yaw},0", speed
        pawn.motion_step = match.steps
    return pawn.motion


def scores(match: Match) -> list[str]:
    """Return a PLS line for each player and, in a team game, a TES line for each team."""
    lines = [f"PLS {{Id {p.id}}} {{Score {p.score}}} {{Deaths {p.deaths}}}" for p in match.players]
    return lines + teams.score_lines(match) if match.team_scores else lines


def mover_message(state: MoverState, *, in_batch: bool) -> m.Mover:
    """Return the MOV message of a lift or door, for a batch or for the export."""
    mover = state.mover
    behaviour = "StandOpenTimed" if mover.is_lift and not mover.called_from else "TriggerOpenTimed"
    common = False, "Engine.Mover", state.moving, state.velocity, mover.move_time, mover.open_time, behaviour
    if in_batch:
        return m.Mover(mover.id, state.location, True, *common)
    return m.Mover(mover.id, state.location, None, *common, mover.location, (0, 0, 0), 0.0, mover.point)


def _batch(match: Match, pawn: Pawn) -> None:
    player, time, eye, view = pawn.player, f"{match.time:.2f}", pawn.eye, pawn.view
    out = player.out
    out.append(f"BEG {{Time {time}}}")
    if player.batches_since_scores >= _BATCHES_PER_SCORES:
        player.batches_since_scores = 0
        out += scores(match)
    player.batches_since_scores += 1
    out.append(self_line(match, pawn))
    pawn.in_sight = in_sight = []
    for other in match.pawns:
        if other is not pawn and perception.can_see(match, pawn, view, other):
            in_sight.append(other)
            out.append(player_line(match, other, other.gun.weapon.facts.weapon_class))
    pawn.looked_at = match.time
    nav_points = see_items(match, pawn, eye, view, out)
    if match.physics.movers:
        nav_points += see_movers(match, pawn, eye, view, out)
    for projectile in match.projectiles:
        if perception.in_view(match, eye, view, projectile.location):
            out.append(projectile_line(match, pawn, projectile))
    if player.sees_nav_points:
        out += nav_points
    if match.flags:
        out += teams.flag_lines(match, pawn)
    if pawn.sounds:
        _sounds(pawn, match.time)
    if player.auto_trace:
        out += rays.auto_trace(match, pawn)
    out.append(f"END {{Time {time}}}")


def self_line(match: Match, pawn: Pawn) -> str:
    """Return the SLF line that describes a pawn to its own player."""
    player, gun, body = pawn.player, pawn.gun, pawn.body
    (place, facing, speed), (primary, secondary) = _motion(match, pawn), gun.rounds()
    feet = body.location[2] - HALF_HEIGHT
    ground = feet if body.on_ground else match.physics.floor_under(body.location)
    x_slope, y_slope, _ = body.cell.floor
    return (
        f"SLF {{Id SELF_{player.id}}} {{BotId {player.id}}} {{Vehicle False}} {{Location {place}}} "
        f"{{Rotation {facing}}} {{Velocity {speed}}} {{Name {player.name}}} {{Team {player.team}}} "
        f"{{Health {pawn.health}}} {{Weapon {gun.id_of(gun.weapon)}}} {{Shooting {gun.trigger is not None!s}}} "
        f"{{Armor {int(pawn.armour.total)}}} {{SmallArmor {int(pawn.armour.small)}}} "
        f"{{Adrenaline {player.adrenaline}}} {{Crouched {body.crouch > 0!s}}} {{Walking {body.walking!s}}} "
        f"{{FloorLocation {place.rpartition(',')[0]},{_two_decimals(feet if ground is None else ground)}}} "
        f"{{FloorNormal {_floor_normal(x_slope, y_slope)}}} "
        f"{{Combo {pawn.combo and pawn.combo.id}}} {{UDamageTime {_two_decimals(pawn.amplified_until)}}} "
        f"{{PrimaryAmmo {primary}}} {{SecondaryAmmo {secondary}}} {{AltFiring {gun.trigger is True!s}}}"
    )


@lru_cache(maxsize=1024)
def _floor_normal(x_slope: float, y_slope: float) -> str:
    return "%.2f,%.2f,%.2f" % unit((0.0 - x_slope, 0.0 - y_slope, 1.0))


def player_line(match: Match, pawn: Pawn, weapon: str) -> str:
    """Return the PLR line that describes a pawn to others, with `weapon` as the name of its weapon."""
    player, gun = pawn.player, pawn.gun
    place, facing, speed = _motion(match, pawn)
    return (
        f"PLR {{Id {player.id}}} {{Spectator False}} {{Rotation {facing}}} {{Location {place}}} {{Velocity {speed}}} "
        f"{{Name {player.name}}} {{Team {player.team}}} {{Crouched {pawn.body.crouch > 0!s}}} "
        f"{{Weapon {weapon}}} {{Firing {0 if gun.trigger is None else 1 + gun.trigger}}}"
    )


def see_items(match: Match, pawn: Pawn, eye: Vec, view: Vec, out: list[str]) -> list[str]:
    """Append an INV line to `out` for each item in view, and return the NAV lines of item spots."""
    now, centre = match.time, pawn.body.location
    seen, spots = perception.items_in_view(match, pawn, eye, view), []
    for item in seen:
        line, gone, there = item.lines or item.write_lines()
        if item.appears_at <= now:
            out.append(line)
        if item.point:
            spots.append(there if item.appears_at <= now else gone)
    for item in match.items.near(centre):
        if item.point and dist(centre, item.location) <= SPOT_SENSE and item not in seen:
            _, gone, there = item.lines or item.write_lines()
            spots.append(there if item.appears_at <= now else gone)
    for item in match.items.loose:
        if item.appears_at <= now and perception.in_view(match, eye, view, item.location):
            out.append((item.lines or item.write_lines())[0])
    return spots


def see_movers(match: Match, pawn: Pawn, eye: Vec, view: Vec, out: list[str]) -> list[str]:
    """Append a MOV line to `out` for each mover in view, and return the NAV lines of lift centres."""
    centres = []
    px, py, pz = centre = pawn.body.location
    for state in match.physics.movers:
        x, y, z = state.location
        point = match.level.graph.points[state.mover.point]
        dx, dy, dz = point.lift_offset or between(state.location, point.location)
        spot = x + dx, y + dy, z + dz
        near = abs(x - px) < _MOVER_SENSE and abs(y - py) < _MOVER_SENSE and abs(z - pz) < _MOVER_SENSE
        if state.mover.is_lift:
            seen = perception.in_view(match, eye, view, spot)
            if seen or dist(centre, spot) <= _LIFT_CENTRE_SENSE:
                centres.append(encode_recurring(m.NavPoint(point.id, spot, True)))
        else:
            seen = not near and perception.sees_door(match, eye, view, spot, max(state.mover.half_size))
        if near or seen:
            out.append(encode_recurring(mover_message(state, in_batch=True)))
    return centres


def projectile_line(match: Match, pawn: Pawn, projectile: Projectile) -> str:
    """Return the PRJ line that describes a projectile to a pawn."""
    flight, shooter, location = projectile.flight, projectile.shooter, projectile.location
    if not projectile.course:
        projectile.course = "{Direction %.2f,%.2f,%.2f} {Speed %d.00} {Velocity %.2f,%.2f,%.2f}" % (
            *unit(projectile.velocity),
            flight.speed,
            *projectile.velocity,
        )
    impact_time = "%.2f" % (dist(pawn.body.location, location) / flight.speed)
    place, origin = "%.2f,%.2f,%.2f" % location, _motion(match, shooter)[0] if shooter.alive else "0.00,0.00,0.00"
    radius = _two_decimals(projectile.splash_radius or (0.0 if flight.acceleration else _CHUNK_RADIUS))
    return (
        f"PRJ {{Id {projectile.id}}} {{ImpactTime {impact_time}}} {projectile.course} {{Location {place}}} "
        f"{{Origin {origin}}} {{DamageRadius {radius}}} {{Type {projectile.projectile_class}}}"
    )


def _sounds(pawn: Pawn, now: float) -> None:
    if len(pawn.deaf_until) > _MOST_SOUNDS_REMEMBERED:
        pawn.deaf_until = {key: until for key, until in pawn.deaf_until.items() if until > now}
    for key, sound in pawn.sounds.items():
        line = between(pawn.body.location, sound.location)
        pawn.player.out.append(
            "%s {Source %s} {Type %s} {Rotation %d,%d,%d} {Distance %.2f}"
            % (sound.word, sound.source, sound.source_class, *rotator(line), hypot(*line))
        )
        pawn.deaf_until[key] = now + _SOUND_REPEAT
    pawn.sounds.clear()
