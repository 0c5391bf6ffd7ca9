"""This module decides what a pawn can see and hear."""

from math import cos, dist, inf, radians

from arena.rules import ALL_ROUND, CONE_DEGREES
from arena.world.contestant import Pawn, Sound
from arena.world.item_sight import is_in_sight
from arena.world.items import Item
from arena.world.match import Match
from gamebots_client import Vec

_CONE_COSINE = cos(radians(CONE_DEGREES / 2))
_ITEM_SIGHT = 5000.0
_PLAYER_COSINE, _PLAYER_SIGHT = -0.3, 12_000.0
_HEARING = 2000.0


def in_cone(pawn: Pawn, point: Vec) -> bool:
    """Return whether a point is in a pawn's view cone, whether or not a wall hides it."""
    return _cone_distance(pawn.eye, pawn.view, point) < inf


def in_view(match: Match, eye: Vec, view: Vec, point: Vec) -> bool:
    """Return whether a point is in the view cone, within 5000 uu, and not hidden by a wall."""
    return _cone_distance(eye, view, point) <= _ITEM_SIGHT and match.physics.clear(eye, point)


def _cone_distance(
    eye: Vec, view: Vec, point: Vec, cosine: float = _CONE_COSINE, all_round: float = ALL_ROUND
) -> float:
    """Return the distance to a point that is in the view cone, and infinity for any other point."""
    (ex, ey, ez), (vx, vy, vz), (x, y, z) = eye, view, point
    distance = dist(eye, point)
    inside = distance < all_round or (x - ex) * vx + (y - ey) * vy + (z - ez) * vz >= cosine * distance
    return distance if inside else inf


def has_line(match: Match, pawn: Pawn, other: Pawn) -> bool:
    """Return whether a pawn has a line of sight to the head or the centre of `other`."""
    if pawn.looked_at == match.time and other in pawn.in_sight:
        return True
    eye = pawn.eye
    return match.physics.clear(eye, other.eye) or match.physics.clear(eye, other.body.location)


def can_see(match: Match, pawn: Pawn, view: Vec, other: Pawn) -> bool:
    """Return whether a pawn sees another player, for whom the cone is wider. `view` is the pawn's own `view`."""
    centre = pawn.body.location
    if other is not pawn.enemy and _cone_distance(centre, view, other.body.location, _PLAYER_COSINE, 0) > _PLAYER_SIGHT:
        return False
    return has_line(match, pawn, other)


def items_in_view(match: Match, pawn: Pawn, eye: Vec, view: Vec) -> list[Item]:
    """Return the map's own items that are in view, whether or not they are there now.

    The result is that of `in_view` for each item, but takes few traces.
    """
    (ex, ey, ez), (vx, vy, vz), items = eye, view, match.items
    cell, seen, eye_ahead = match.physics.cell_at(eye), [], ex * vx + ey * vy + ez * vz
    for index, place, beams in items.sight.candidates(cell, eye, pawn.pitch, pawn.yaw) if cell else ():
        x, y, z = place
        distance = dist(eye, place)
        if x * vx + y * vy + z * vz - eye_ahead > _CONE_COSINE * distance or distance < ALL_ROUND:
            visible = distance <= _ITEM_SIGHT and is_in_sight(beams, ex - x, ey - y, ez - z)
            if visible or (visible is None and match.physics.clear(eye, place)):
                seen.append(items.placed[index])
    return seen


def sees_door(match: Match, eye: Vec, view: Vec, middle: Vec, half_size: float) -> bool:
    """Return whether a door is in view. A line to its middle may end early, since a shut door itself blocks it."""
    if _cone_distance(eye, view, middle) == inf:
        return False
    hit = match.physics.trace(eye, middle)
    return hit is None or (1 - hit[0]) * dist(eye, middle) <= half_size


def sound(match: Match, name: str, source: str, source_class: str, location: Vec, word: str = "HRN") -> None:
    """Let every pawn in range hear a sound, unless it has recently heard the same one from the same source."""
    key = source, name
    for pawn in match.pawns:
        if pawn.deaf_until.get(key, 0.0) <= match.time and dist(pawn.body.location, location) <= _HEARING:
            pawn.sounds[key] = Sound(word, source, source_class, location)
            pawn.deaf_until[key] = inf
