"""What a pawn can see and hear."""

from math import cos, dist, hypot, inf, radians

from arena.world import item_sight
from arena.world.contestant import Pawn, Sound
from arena.world.geometry import between, dot
from arena.world.items import Item
from arena.world.match import Match
from arena.world.shots import Projectile
from gamebots_client import Vec

CONE_DEGREES = 85.0  # for everything but players
_CONE_COSINE = cos(radians(CONE_DEGREES / 2))
_ALL_ROUND = 300.0  # anything nearer counts as inside the cone
_ITEM_SIGHT = 5000.0
_PLAYER_COSINE, _PLAYER_SIGHT = -0.3, 12_000.0
_HEARING = 2000.0


def in_cone(pawn: Pawn, point: Vec) -> bool:
    line = between(pawn.eye, point)
    distance = hypot(*line)
    return distance < _ALL_ROUND or dot(line, pawn.view) > _CONE_COSINE * distance


def in_view(match: Match, pawn: Pawn, point: Vec) -> bool:
    eye = pawn.eye
    return in_cone(pawn, point) and dist(eye, point) <= _ITEM_SIGHT and match.physics.clear(eye, point)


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


def items_in_view(match: Match, eye: Vec, view: Vec) -> list[Item]:
    """Of the map's own items, whether or not they are there now."""
    (ex, ey, ez), (vx, vy, vz), behind = eye, view, -_CONE_COSINE
    cell = match.level.space.cell_at(eye)
    seen = []
    for x, y, z, beams, item in match.items.in_sight_of[cell] if cell else ():
        x, y, z = ex - x, ey - y, ez - z
        distance = hypot(x, y, z)
        if distance >= _ALL_ROUND and (x * vx + y * vy + z * vz >= behind * distance or distance > _ITEM_SIGHT):
            continue
        verdict = item_sight.verdict(beams, x, y, z)
        if verdict or (verdict is None and match.physics.clear(eye, item.location)):
            seen.append(item)
    return seen


def projectiles_in_view(match: Match, eye: Vec, view: Vec) -> list[Projectile]:
    (ex, ey, ez), (vx, vy, vz) = eye, view
    seen = []
    for projectile in match.projectiles:
        x, y, z = location = projectile.location
        distance = dist(eye, location)
        ahead = distance < _ALL_ROUND or (x - ex) * vx + (y - ey) * vy + (z - ez) * vz > _CONE_COSINE * distance
        if ahead and distance <= _ITEM_SIGHT and match.physics.clear(eye, location):
            seen.append(projectile)
    return seen


def sees_door(match: Match, pawn: Pawn, middle: Vec, half_size: float) -> bool:
    """A shut door stops the line to its own middle."""
    if not in_cone(pawn, middle):
        return False
    hit = match.physics.trace(pawn.eye, middle)
    return hit is None or (1 - hit[0]) * dist(pawn.eye, middle) <= half_size


def sound(match: Match, name: str, source: str, source_class: str, location: Vec, word: str = "HRN") -> None:
    key = source, name
    for pawn in match.pawns:
        if pawn.deaf_until.get(key, 0.0) <= match.time and dist(pawn.body.location, location) <= _HEARING:
            pawn.sounds[key] = Sound(word, source, source_class, location)
            pawn.deaf_until[key] = inf
