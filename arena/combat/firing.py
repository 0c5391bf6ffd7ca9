"""This module turns a weapon's shots into bullets, beams, blows and projectiles."""

from arena.combat import damage, projectiles
from arena.combat.aim import aim, target_point
from arena.equipment.loadout import Shot
from arena.equipment.weapons import AtWall, Delivery, Mode
from arena.rules import STEP
from arena.world import perception
from arena.world.contestant import Pawn
from arena.world.geometry import UP, along, any_direction, between, clamp, dot, meets_body, scaled, unit
from arena.world.match import Match
from arena.world.shots import Source
from gamebots_client import Vec
from mapdata.angles import angles, heading, turn

_SPREAD_RESET_SECONDS = 0.5
_BEAM_STEP = 7500 * STEP
_BEAM_LIMIT = 2048  # the most that the beam's yaw may differ from the way that its shooter faces
_BLOW_SECONDS = (0.4, 2.5)  # the charging times that give the weakest and the strongest blow
_BLOW_MOMENTUM_MAX = 100_000
_BLOW_CHECK_STEPS = 3
_BUNDLE_CHANCE = 0.65  # the probability that a bot's rockets fly together, and not in a fan


def advance(match: Match, pawn: Pawn) -> None:
    """Advance a pawn's weapon by one step, and fire it if a shot is due."""
    gun = pawn.gun
    weapon, held = gun.weapon, gun.trigger
    shot = gun.update(match.time)
    delivery = weapon.modes[held].delivery if held is not None and (gun.engaged or shot) else None
    if delivery is Delivery.BEAM:
        _sweep_beam(match, pawn, weapon.modes[1])
    else:
        pawn.beam = None
        checks = delivery is Delivery.IMPACT and match.steps % _BLOW_CHECK_STEPS == 0
        if checks and first_body(match, pawn, pawn.body.location, scaled(pawn.view, weapon.modes[0].range)):
            gun.release(match.time)
            shot = gun.update(match.time)
    if shot:
        _fire(match, pawn, shot)


def fire_last_shots(match: Match) -> None:
    """Fire the shots that the players who have just died had loaded."""
    while match.last_shots:
        pawn, shot, target = match.last_shots.pop(0)
        pawn.target = target
        _fire(match, pawn, shot)
        pawn.target = None


def first_body(match: Match, shooter: Pawn | None, start: Vec, ray: Vec) -> tuple[float, Pawn] | None:
    """Return the fraction of a ray before the first body on it, and that body; or None if a wall comes first.

    The result is also None if the ray meets no body.
    """
    nearest: tuple[float, Pawn] | None = None
    for pawn in match.pawns:
        if pawn is not shooter:
            fraction = meets_body(start, ray, pawn.body.location, pawn.body.crouch)
            if fraction is not None and (nearest is None or fraction < nearest[0]):
                nearest = fraction, pawn
    return nearest if nearest and match.physics.clear(start, along(start, ray, nearest[0])) else None


def _fire(match: Match, pawn: Pawn, shot: Shot) -> None:
    gun = pawn.gun
    mode, facts = gun.weapon.modes[shot.alt], gun.weapon.facts
    source = Source(pawn.player, facts.key, facts.modes[shot.alt].damage_type or "")
    pawn.protected_until = 0.0
    perception.sound(
        match, "alt" if shot.alt else "fire", gun.id_of(gun.weapon), facts.weapon_class, pawn.body.location
    )
    if mode.delivery is Delivery.BULLET:
        _fire_bullet(match, pawn, mode, source)
    elif mode.delivery is Delivery.PROJECTILE:
        _launch(match, pawn, mode, source, shot)
    elif mode.delivery is Delivery.IMPACT:
        _strike(match, pawn, mode, source, shot.held)
    elif pawn.beam:
        pawn.pitch = angles(between(pawn.eye, target_point(pawn)))[0]
        _hit_along(match, pawn, mode, source, pawn.eye, heading(pawn.pitch, pawn.yaw + pawn.beam[0]))


def _fire_bullet(match: Match, pawn: Pawn, mode: Mode, source: Source) -> None:
    eye = pawn.eye
    pawn.pitch, yaw = aim(match, pawn, mode, eye)
    direction, spread = heading(pawn.pitch, yaw), mode.spread
    if mode.widest_spread:
        if match.time - pawn.fired_at <= _SPREAD_RESET_SECONDS:
            spread = min(pawn.spread + mode.spread, mode.widest_spread)
        pawn.spread, pawn.fired_at = spread, match.time
    if spread:
        direction = unit(along(direction, any_direction(match.rng), spread * match.rng.random()))
    _hit_along(match, pawn, mode, source, eye, direction)


def _hit_along(match: Match, pawn: Pawn, mode: Mode, source: Source, eye: Vec, direction: Vec) -> None:
    if match.on_ray:
        match.on_ray(pawn, mode, direction)
    if found := first_body(match, pawn, eye, scaled(direction, mode.range)):
        amount = mode.damage
        if mode.damage_max and match.rng.random() < 0.5:
            amount = match.rng.randint(mode.damage, mode.damage_max)
        damage.deal(match, found[1], source, amount, scaled(direction, mode.momentum), eye)


def _sweep_beam(match: Match, pawn: Pawn, mode: Mode) -> None:
    """Swing the link gun's beam one step towards its goal, and draw a new goal from the aim model on arrival."""
    if pawn.beam is None:
        goal = aim(match, pawn, mode, pawn.eye)[1]
        pawn.beam = turn(pawn.yaw, goal), goal
    offset, goal = pawn.beam
    remaining = turn(pawn.yaw + offset, goal)
    offset += clamp(remaining, _BEAM_STEP)
    if abs(remaining) <= _BEAM_STEP or abs(offset) > _BEAM_LIMIT:
        goal = aim(match, pawn, mode, pawn.eye)[1]
    pawn.beam = clamp(offset, _BEAM_LIMIT), goal


def _strike(match: Match, pawn: Pawn, mode: Mode, source: Source, held: float) -> None:
    """Deal the shield gun's blow, which grows with the time `held`. A blow against a wall hurts its dealer."""
    weakest, strongest = _BLOW_SECONDS
    share = (min(max(held, weakest), strongest) - weakest) / (strongest - weakest)
    amount = mode.damage + share * (mode.damage_max - mode.damage)
    force = mode.momentum + share * (_BLOW_MOMENTUM_MAX - mode.momentum)
    centre, view = pawn.body.location, pawn.view
    if found := first_body(match, pawn, centre, scaled(view, mode.range)):
        damage.deal(match, found[1], source, amount, scaled(along(view, UP, 0.5), force), centre)
    elif not match.physics.clear(centre, along(centre, view, mode.range)):
        damage.deal(match, pawn, source, 8 + 0.3 * amount, scaled(view, -force), centre)


def _bundles(match: Match, pawn: Pawn) -> bool:
    """Return whether several rockets fly together and not in a fan. A person chooses; for a bot it is random."""
    return pawn.bundles_rockets if pawn.player.human else match.rng.random() < _BUNDLE_CHANCE


def _launch(match: Match, pawn: Pawn, mode: Mode, source: Source, shot: Shot) -> None:
    assert mode.flight
    eye, random, speed = pawn.eye, match.rng.random, mode.flight.speed
    pitch, yaw = aim(match, pawn, mode, eye)
    pawn.pitch = pitch
    load = 1
    if mode.pellets > 1:
        directions = [
            heading(pitch + mode.spread * (random() - 0.5), yaw + mode.spread * (random() - 0.5))
            for _ in range(mode.pellets)
        ]
    elif mode.flight.at_wall is AtWall.STICKS:
        load, directions = shot.rounds, [heading(pitch, yaw)]
        speed *= (load + 0.4) / (1.4 * load)
    else:
        fan = mode.spread if shot.rounds > 1 and not _bundles(match, pawn) else 0.0
        directions = [heading(pitch, yaw + fan * (n - (shot.rounds - 1) / 2)) for n in range(shot.rounds)]
        if mode.flight.at_wall is AtWall.BOUNCES:
            speed += dot(pawn.view, pawn.body.velocity)
    projectile_class = pawn.gun.weapon.facts.modes[shot.alt].projectile_class or ""
    for direction in directions:
        projectiles.launch(match, pawn, mode, source, projectile_class, eye, scaled(direction, speed), load)
