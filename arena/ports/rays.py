"""This module casts the rays that a client asks for with TRACE, FTRACE and ADDRAY."""

from arena.ports.command import Command
from arena.world.contestant import Contestant, Pawn, Ray
from arena.world.geometry import ZERO, along, between, dot, meets_body, scaled, unit
from arena.world.match import Match
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from gamebots_client.forms import sendable_text
from mapdata.angles import angles, heading

MOST_RAYS = 64
_VECTOR = "%.2f,%.2f,%.2f"
DEFAULT_RAYS = {"StraightAhead": Ray(0, 0, 250), "45toLeft": Ray(0, -8192, 200), "45toRight": Ray(0, 8192, 200)}


def cast(match: Match, caster: Pawn | None, start: Vec, end: Vec, hits_bodies: bool) -> tuple[str, Vec, Vec]:
    """Return the id of the first thing between two points, the place of the hit, and the surface's normal there.

    The id is empty if nothing is hit.
    """
    ray, hit = between(start, end), match.physics.trace(start, end)
    fraction, normal = hit or (2.0, ZERO)
    name = (hit and match.physics.mover_at(along(along(start, ray, fraction), normal, -0.5))) or match.level_id
    for pawn in _bodies(match, caster) if hits_bodies else ():
        met = meets_body(start, ray, pawn.body.location, pawn.body.crouch)
        if pawn is not caster and met is not None and met < fraction:
            fraction, name, normal = met, pawn.player.id, scaled(unit(ray), -1)
    return (name, along(start, ray, fraction), normal) if fraction <= 1 else ("", ZERO, ZERO)


def _bodies(match: Match, caster: Pawn | None) -> list[Pawn]:
    """Return the bodies that a ray can hit. In a fair match these are only the ones that its caster sees."""
    if not match.rules.fair_play:
        return match.pawns
    return [pawn for pawn in caster.in_sight if pawn.alive] if caster else []


def answer(match: Match, caster: Pawn | None, command: Command) -> list[str]:
    """Return the line that answers TRACE or FTRACE, or no line if the ray has no start."""
    start = command.given_vector("from") or (caster and caster.body.location)
    if not start:
        return []
    name, end = command.text("id"), command.vector("to")
    if command.word == "FTRACE":
        return [encode(m.FastTraceResult(name, start, end, not match.physics.clear(start, end)))]
    hit_id, place, normal = cast(match, caster, start, end, command.flag("traceactors"))
    return [encode(m.TraceResult(name, start, end, bool(hit_id), hit_id, place, normal))]


def add(player: Contestant, command: Command) -> None:
    """Carry out ADDRAY, which adds a ray to those that a player's batches report."""
    name = command.text("id")
    if name == "Default":
        player.rays = dict(DEFAULT_RAYS)
    elif name in player.rays or len(player.rays) < MOST_RAYS:
        switches = map(command.flag, ("fasttrace", "traceactors", "floorcorrection"))
        player.rays[name] = Ray(*angles(command.vector("direction")), command.number("length"), *switches)


def remove(player: Contestant, command: Command) -> None:
    """Carry out REMOVERAY, which removes one of a player's rays, or all of them."""
    if command.text("id") == "All":
        player.rays.clear()
    player.rays.pop(command.text("id"), None)


def auto_trace(match: Match, pawn: Pawn) -> list[str]:
    """Cast each of a pawn's rays, and return the ATR lines for its batch.

    Like the rest of a batch, they are formatted here because `encode` is slower. A test holds them to its forms.
    """
    lines, start = [], pawn.body.location
    origin = _VECTOR % start
    for name, ray in pawn.player.rays.items():
        direction = heading(ray.pitch, pawn.yaw + ray.yaw)
        if ray.follows_floor:
            floor_normal = cast(match, pawn, start, (start[0], start[1], start[2] - 100), False)[2]
            direction = along(direction, floor_normal, -dot(direction, floor_normal))
        end = along(start, direction, ray.length)
        hit_id, place, normal = cast(match, pawn, start, end, ray.hits_bodies and not ray.fast)
        if hit_id and not ray.fast:
            hit, thing = f"{{HitNormal {_VECTOR % normal}}} {{HitLocation {_VECTOR % place}}}", hit_id
        else:
            hit, thing = "{HitNormal 0.00,0.00,0.00} {HitLocation 0.00,0.00,0.00}", "None"
        lines.append(
            f"ATR {{Id {sendable_text(name)}}} {{From {origin}}} {{To {_VECTOR % end}}} {{FastTrace {ray.fast!s}}} "
            f"{{FloorCorrection {ray.follows_floor!s}}} {{Result {bool(hit_id)!s}}} {hit} "
            f"{{TraceActors {ray.hits_bodies!s}}} {{HitId {thing}}}"
        )
    return lines
