"""This module gives players new bodies, at the starts that the game type chooses."""

from arena.combat import damage
from arena.equipment.loadout import Loadout
from arena.play import pickups
from arena.rules import INSTANT
from arena.world.contestant import Contestant, Pawn
from arena.world.geometry import between
from arena.world.items import Item
from arena.world.match import Match
from arena.world.physics import FRICTION, TERMINAL_VELOCITY
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.angles import angles
from mapdata.body import GRAVITY
from mapdata.catalogue import PICKUPS, STARTING_WEAPONS, WEAPONS
from mapdata.graph import Point
from mapdata.level import Level

_RETRY_SECONDS = 1.0
# Spawn protection is for people and the game's own bots. GameBots2004 turns it off for bots at the bot port.
_PROTECTION_SECONDS = 2.0


def spawn_the_waiting(match: Match) -> None:
    """Spawn, in random order, each dead player who spawns automatically and whose time has come."""
    due = [p for p in match.players if not p.pawn and p.auto_spawn and p.next_spawn <= match.time + INSTANT]
    match.rng.shuffle(due)
    for player in due:
        spawn(match, player)


def restart(match: Match) -> None:
    """Restart the match, as CONFGAME does. Every player gets a new body, and the scores, items and clock are reset."""
    match.tell_all(m.GameRestart(started=True))
    match.projectiles.clear()
    match.last_shots.clear()
    for pawn in list(match.pawns):
        damage.kill(match, pawn, None, damage.REMOVED, drops=False)
    match.items.reset(match.time)
    match.game.reset()
    match.blood_drawn, match.wall_seconds = False, 0.0
    for player in match.rng.sample(match.players, len(match.players)):
        player.deaths = player.adrenaline = 0
        spawn(match, player)
    match.tell_all(m.GameRestart(finished=True))


def respawn(match: Match, player: Contestant, location: Vec | None, rotation: Vec) -> None:
    """Give a player a new body, as RESPAWN does. A player who is alive is killed first."""
    if player.pawn:
        damage.kill(match, player.pawn, None, damage.REMOVED)
    spawn(match, player, location, rotation)


def spawn(match: Match, player: Contestant, location: Vec | None = None, rotation: Vec = (0, 0, 0)) -> None:
    """Give a player a body with the starting weapons, at `location` or else at a start that the game chooses.

    If the place is occupied or inside a wall, a player who spawns automatically tries again in a second.
    """
    now, yaw = match.time, rotation[1]
    if location is None or not any(location):
        start = match.game.choose_start(player)
        location, yaw = start.location, _facing(match, start)
    body = None if match.occupied(location) else match.physics.spawn(location)
    if body is None or match.over:
        player.next_spawn = now + _RETRY_SECONDS
        return
    pawn = player.pawn = Pawn(player, body, Loadout(match.level.name, player.out), yaw % 65536, player.run_speed)
    pawn.look_along(0, yaw)
    if player.built_in or player.human:
        pawn.protected_until = now + _PROTECTION_SECONDS
    match.pawns.append(pawn)
    player.next_batch = player.next_update = 0.0
    player.out.append(encode(m.Spawned()))
    if match.level.gravity != GRAVITY:
        player.out.append(encode(_volume(match.level)))
    for key in STARTING_WEAPONS:
        weapon = WEAPONS[key]
        rounds = weapon.ammo.initial, (weapon.secondary_ammo or weapon.ammo).initial
        name = match.new_id(weapon.pickup_class.partition(".")[2])
        pickups.give(match, pawn, Item(name, PICKUPS[key], body.location, rounds=rounds))
    pawn.gun.announce()


def _volume(level: Level) -> m.VolumeChanged:
    """Return the VCH that tells a new body of a map's own gravity. The whole map is one volume."""
    return m.VolumeChanged(
        f"{level.name}.PhysicsVolume0",
        zone_gravity=(0.0, 0.0, -level.gravity),
        ground_friction=FRICTION,
        terminal_velocity=TERMINAL_VELOCITY,
    )


def _facing(match: Match, start: Point) -> float:
    """Return a yaw along one of a start's links, since a map gives its starts no rotation."""
    graph = match.level.graph
    links = graph.links_from(start.id)
    return angles(between(start.location, graph.points[match.rng.choice(links).target].location))[1] if links else 0.0
