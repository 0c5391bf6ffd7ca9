"""This module moves projectiles and applies their explosions.

A projectile flies in straight legs, each of which is traced against the level once. It has one leg if its velocity is
constant, and otherwise follows its curve in short chords. It is tested against bodies at every step.
"""

from math import dist, hypot, inf, sqrt

from arena.combat import damage
from arena.equipment.weapons import WEAPONS, AtWall, Mode
from arena.rules import INSTANT, STEP
from arena.world.contestant import Pawn
from arena.world.geometry import UP, ZERO, along, any_direction, between, dot, meets_body, scaled, unit
from arena.world.match import Match
from arena.world.shots import Projectile, Source
from gamebots_client import Vec
from mapdata.angles import angles, heading
from mapdata.body import HALF_HEIGHT, RADIUS

_CHORD_SECONDS = 0.15  # a chord this short stays within 3 uu of a falling projectile's true path
_WALL_GAP = 1.0
_BODY_REACH = RADIUS + HALF_HEIGHT  # no part of a body is farther from its centre
_MOST_LEGS_IN_A_STEP = 4
_GRENADE_FUSE = 2.0
_GLOB_REST, _GLOB_TOUCH_FUSE, _GLOB_DAMAGE_PER_LOAD = 2.25, 0.15, 19
_HARMLESS_CHUNK_SPEED = 200.0
_CHUNK_SCATTER = 16_000
_SHOCK_BALL_SWELLS_AFTER = 0.4


def launch(
    match: Match,
    shooter: Pawn,
    mode: Mode,
    source: Source,
    projectile_class: str,
    start: Vec,
    velocity: Vec,
    load: int = 1,
) -> None:
    """Add a projectile to the match. `load` is the number of rounds in a charged glob of the bio rifle."""
    flight, now = mode.flight, match.time
    assert flight
    name = match.new_id(f"{projectile_class.partition('.')[2]}ProID")
    velocity = along(velocity, UP, flight.toss_z)
    ends_at = now + flight.lifetime
    projectile = Projectile(
        name, projectile_class, mode, flight, source, shooter, shooter, start, velocity, velocity, now, ends_at, load,
        flight.falls, shooter.pitch,
    )  # fmt: skip
    if flight.at_wall is AtWall.RICOCHETS:
        projectile.bounces = match.rng.choice((0, 1, 1, 2))
    match.projectiles.append(projectile)


def advance(match: Match) -> None:
    """Move every projectile by one step, and remove those that have ended."""
    flying, match.projectiles = match.projectiles, []  # a burst may launch more
    match.projectiles += [projectile for projectile in flying if _step(match, projectile)]


def _step(match: Match, projectile: Projectile) -> bool:
    """Move one projectile by one step, and return whether it still exists."""
    if match.time + INSTANT >= projectile.ends_at:
        if projectile.primed:
            _burst(match, projectile)
        return False
    if projectile.stuck:
        if _touched(match, projectile, ZERO):
            projectile.ends_at = min(projectile.ends_at, match.time + _GLOB_TOUCH_FUSE)
        return True
    left = STEP
    for _ in range(_MOST_LEGS_IN_A_STEP):
        if projectile.leg_left <= INSTANT:
            _plan_leg(match, projectile)
        seconds = left if left < projectile.leg_left else projectile.leg_left
        (x, y, z), (vx, vy, vz) = projectile.location, projectile.velocity
        ray = dx, dy, dz = vx * seconds, vy * seconds, vz * seconds
        if touched := _touched(match, projectile, ray):
            projectile.location = along(projectile.location, ray, touched[0])
            _burst(match, projectile, touched[1])
            return False
        projectile.location = x + dx, y + dy, z + dz
        projectile.leg_left -= seconds
        left -= seconds
        if projectile.wall and projectile.leg_left <= INSTANT and not _meet_wall(match, projectile, projectile.wall):
            return False
        if left <= INSTANT or projectile.stuck:
            break
    return True


def _plan_leg(match: Match, projectile: Projectile) -> None:
    """Work out a projectile's next straight leg, and the surface at which it ends, if any."""
    flight, start = projectile.flight, projectile.end_velocity
    seconds, end = _CHORD_SECONDS, start
    if projectile.falls:
        end = along(start, UP, -match.level.gravity * seconds)
    elif flight.acceleration and (speed := hypot(*start)) < flight.max_speed - 1:
        end = scaled(start, min(flight.max_speed, speed + flight.acceleration * seconds) / speed)
    else:
        seconds = flight.lifetime
    change = between(start, end)
    velocity = along(start, change, 0.5)
    projectile.set_velocity(velocity)
    projectile.wall, projectile.leg_left, projectile.end_velocity = None, seconds, end
    if hit := match.physics.trace(projectile.location, along(projectile.location, velocity, seconds)):
        fraction, projectile.wall = hit
        projectile.leg_left = max(0.0, fraction * seconds - _WALL_GAP / (projectile.speed or 1.0))
        projectile.end_velocity = along(start, change, fraction)


def _touched(match: Match, projectile: Projectile, ray: Vec) -> tuple[float, Pawn] | None:
    """Return the fraction of `ray` after which the projectile first touches a body, and that body, if any."""
    start, radius = projectile.location, projectile.flight.radius
    reach = _BODY_REACH + 4.0 * radius + projectile.speed * STEP
    nearest: tuple[float, Pawn] | None = None
    for pawn in match.pawns:
        centre = pawn.body.location
        if dist(centre, start) <= reach and pawn is not projectile.spares:
            swollen = radius > 5 and match.time - projectile.launched_at > _SHOCK_BALL_SWELLS_AFTER
            fraction = meets_body(start, ray, centre, pawn.body.crouch, 2 * radius if swollen else radius)
            if fraction is not None and (nearest is None or fraction < nearest[0]):
                nearest = fraction, pawn
    return nearest


def _meet_wall(match: Match, projectile: Projectile, normal: Vec) -> bool:
    """Make a projectile explode, bounce or stick at a surface, and return whether it still exists."""
    kind, velocity = projectile.flight.at_wall, projectile.end_velocity
    into = dot(velocity, normal)
    if kind is AtWall.BURSTS:
        _burst(match, projectile)
        return False
    if kind is AtWall.RICOCHETS:
        projectile.end_velocity = scaled(along(velocity, normal, -2 * into), 0.65)
        projectile.falls, projectile.spares = True, None
        projectile.bounces -= 1
        return projectile.bounces >= 0
    if kind is AtWall.STICKS:
        projectile.stuck, projectile.spares = True, None
        projectile.ends_at = match.time + _GLOB_REST
        if projectile.load > 1:
            _shed_globs(match, projectile, normal)
    else:
        projectile.end_velocity = along(scaled(along(velocity, normal, -into), 0.8), normal, -0.5 * into)
        if not projectile.primed:
            projectile.ends_at = match.time + _GRENADE_FUSE
        if normal[2] > 0.7 and hypot(*projectile.end_velocity) < 50:  # it has come to rest
            projectile.set_velocity(ZERO)
            projectile.wall, projectile.leg_left = None, inf
    if projectile.stuck:
        projectile.set_velocity(ZERO)
    projectile.primed = True
    return True


def _shed_globs(match: Match, glob: Projectile, normal: Vec) -> None:
    """Split a charged glob where it lands. It keeps 2 to 4 rounds, and scatters the rest as single globs."""
    kept = min(glob.load, match.rng.randint(2, 4))
    for _ in range(glob.load - kept):
        velocity = scaled(along(normal, any_direction(match.rng), 0.8), match.rng.uniform(200, 350))
        launch(match, glob.shooter, glob.mode, glob.source, glob.projectile_class, glob.location, velocity)
    glob.load = kept


def _burst(match: Match, projectile: Projectile, struck: Pawn | None = None) -> None:
    """End a projectile. An explosion's damage falls linearly with distance, and walls block it."""
    mode, place = projectile.mode, projectile.location
    if not projectile.flight.splash_radius:
        if struck:
            _hit_directly(match, projectile, struck)
        return
    amount = mode.damage + _GLOB_DAMAGE_PER_LOAD * (projectile.load - 1)
    radius, momentum = projectile.splash_radius, mode.momentum * sqrt(projectile.load)
    for pawn in match.pawns:
        centre = pawn.body.location
        share = 1 - max(0.0, dist(place, centre) - RADIUS) / radius
        if share > 0 and (pawn is struck or match.physics.clear(centre, place)):
            push = scaled(unit(between(place, centre)), share * momentum)
            damage.deal(match, pawn, projectile.source, share * amount + INSTANT, push, place)
    if projectile.flight.chunks:
        _scatter_chunks(match, projectile)


def _hit_directly(match: Match, projectile: Projectile, struck: Pawn) -> None:
    amount: float = projectile.mode.damage
    if projectile.flight.at_wall is AtWall.RICOCHETS:
        if projectile.speed <= _HARMLESS_CHUNK_SPEED:
            return
        amount = max(5.0, amount - 5 * max(0.0, match.time - projectile.launched_at - 1))
    push = scaled(unit(projectile.velocity), projectile.mode.momentum)
    damage.deal(match, struck, projectile.source, amount, push, projectile.location)


def _scatter_chunks(match: Match, shell: Projectile) -> None:
    cannon, uniform = WEAPONS[shell.source.weapon], match.rng.uniform
    mode, facts = cannon.modes[0], cannon.facts.modes[0]
    assert mode.flight
    source = Source(shell.source.attacker, shell.source.weapon, facts.damage_type or "")
    yaw = angles(shell.velocity)[1]
    for _ in range(shell.flight.chunks):
        direction = heading(
            shell.launch_pitch + uniform(-_CHUNK_SCATTER, _CHUNK_SCATTER),
            yaw + uniform(-_CHUNK_SCATTER, _CHUNK_SCATTER),
        )
        velocity = scaled(direction, mode.flight.speed)
        launch(match, shell.shooter, mode, source, facts.projectile_class or "", shell.location, velocity)
