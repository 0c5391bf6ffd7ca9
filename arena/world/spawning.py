"""Giving a player a new body, at the start that the game's rule prefers."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from arena.combat import damage
from arena.combat.loadout import Loadout
from arena.rules import INSTANT, RADIUS
from arena.world import pickups
from arena.world.contestant import Contestant, Pawn
from arena.world.geometry import angles, between
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.catalogue import PICKUPS, STARTING_WEAPONS, WEAPONS
from mapdata.graph import Point

if TYPE_CHECKING:
    from arena.match import Match

_RETRY_SECONDS = 1.0
_PROTECTION_SECONDS = 2.0  # for the game's own bots; GameBots turns it off for remote ones


def spawn_the_waiting(match: Match) -> None:
    due = [p for p in match.players if not p.pawn and p.auto_spawn and p.next_spawn <= match.time + INSTANT]
    match.rng.shuffle(due)
    for player in due:
        spawn(match, player)


def respawn(match: Match, player: Contestant, location: Vec | None, rotation: Vec) -> None:
    """RESPAWN, which kills a living player first."""
    if player.pawn:
        damage.kill(match, player.pawn, None, damage.REMOVED)
    spawn(match, player, location, rotation)


def spawn(match: Match, player: Contestant, location: Vec | None = None, rotation: Vec = (0, 0, 0)) -> None:
    """If the place is taken or solid, a player who spawns automatically tries again in a second."""
    now, yaw = match.time, rotation[1]
    if location is None or not any(location):
        start = max(match.level.starts, key=lambda start: _rate(match, start))
        match.last_start, location, yaw = start.id, start.location, _facing(match, start)
    body = None if _occupied(match, location) else match.physics.spawn(location)
    if body is None or match.over:
        player.next_spawn = now + _RETRY_SECONDS
        return
    pawn = player.pawn = Pawn(player, body, Loadout(match.level.name, player.out, now), yaw % 65536)
    pawn.look_along(0, yaw)
    if player.built_in:
        pawn.protected_until = now + _PROTECTION_SECONDS
    match.pawns.append(pawn)
    player.next_batch = player.next_update = 0.0
    player.out.append(encode(m.Spawned()))
    for key in STARTING_WEAPONS:
        weapon = WEAPONS[key]
        rounds = weapon.ammo.initial, (weapon.secondary_ammo or weapon.ammo).initial
        name = match.new_id(weapon.pickup_class.partition(".")[2])
        pickups.give(match, pawn, pickups.Item(name, PICKUPS[key], body.location, rounds=rounds))
    pawn.gun.announce()


def _rate(match: Match, start: Point) -> float:
    score = -10_000.0 if start.id == match.last_start else 3000 * match.rng.random()
    if _occupied(match, start.location):
        score -= 1_000_000
    for pawn in match.pawns:
        distance = dist(start.location, pawn.body.location)
        duel = len(match.players) == 2
        in_sight = (duel or distance < 3000) and match.physics.clear(start.location, pawn.body.location)
        if in_sight and distance < 3000:
            score -= 10_000 - distance
        elif duel:
            score += 2 * distance - 10_000 * in_sight
    return score


def _occupied(match: Match, location: Vec) -> bool:
    return any(dist(location, pawn.body.location) < 2 * RADIUS for pawn in match.pawns)


def _facing(match: Match, start: Point) -> float:
    """Along one of the start's links, since a map gives its starts no rotation."""
    graph = match.level.graph
    links = graph.links_from(start.id)
    return angles(between(start.location, graph.points[match.rng.choice(links).target].location))[1] if links else 0.0
