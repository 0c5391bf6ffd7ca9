"""This module fixes the order in which one step changes a match."""

from arena.combat import damage, firing, projectiles
from arena.play import combos, pickups, spawning, steering
from arena.rules import GAME_SECONDS_PER_SECOND, STEP
from arena.world.match import Match


def step(match: Match) -> None:
    """Advance a match by one step: spawn, move, pick up, turn, move projectiles, fire, and last apply the hits."""
    match.steps += 1
    match.time = match.steps * STEP
    if match.over or match.pause.bots:
        return
    pawns, physics = match.pawns, match.physics
    if len(pawns) < len(match.players):
        spawning.spawn_the_waiting(match)
    bodies = [pawn.body for pawn in pawns]
    if physics.movers:
        physics.advance(STEP, bodies)
    for pawn in pawns:
        steering.move(match, pawn)
    for i, j in physics.separate(bodies):
        steering.bump(pawns[i], pawns[j], match.time)
        steering.bump(pawns[j], pawns[i], match.time)
    if match.level.kill_zones:
        damage.kill_the_fallen(match)
    match.items.advance(match.time)
    pickups.collect(match)
    if match.flags:
        match.game.advance()
    for pawn in pawns:
        steering.turn(pawn)
    if match.projectiles:
        projectiles.advance(match)
    for pawn in pawns:
        if pawn.gun.busy:
            firing.advance(match, pawn)
        if pawn.combo:
            combos.advance(pawn, pawn.combo, match.time)
    if match.hits:
        damage.apply_hits(match)
    if match.last_shots:
        firing.fire_last_shots(match)
    match.wall_seconds += STEP / (GAME_SECONDS_PER_SECOND * match.speed)
    if match.rules.time_limit:
        match.end_if_won()
