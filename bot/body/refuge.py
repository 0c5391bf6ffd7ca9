"""Where to flee to."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from bot.tick import FULL_HEALTH, Tick
from gamebots_client import Vec
from mapdata.catalogue import PickupKind

_POINTS_TRIED = 16
_ENOUGH_LEAD = 1000.0
_ENOUGH_DETOUR = 400.0
_HEALTH_POINT_WORTH = 50.0  # in units of running
_WEAPON_WORTH = 1500.0


class Refuge(NamedTuple):
    point: str
    location: Vec
    worth: float = 0.0  # of what lies there, in units of running


def possible_refuges(tick: Tick, rng: random.Random) -> list[Refuge]:
    """Some points drawn by chance, and those with health or a gun that the bot lacks."""
    reachable, points = tick.navigator.distances(), tick.navigator.graph.points
    drawn = rng.sample(list(reachable), min(len(reachable), _POINTS_TRIED))
    places = [Refuge(name, points[name].location) for name in drawn]
    places = [place for place in places if math.dist(place.location, tick.location) > _ENOUGH_DETOUR]
    for item, _ in tick.items.trips():
        pickup = item.pickup
        if item.point and tick.items.may_be_there(item, tick.time) and tick.items.may_take(item):
            if pickup.kind is PickupKind.HEALTH and tick.health < FULL_HEALTH:
                places.append(Refuge(item.point, item.location, min(pickup.amount, 50) * _HEALTH_POINT_WORTH))
            elif pickup.kind is PickupKind.WEAPON and not tick.loaded:
                places.append(Refuge(item.point, item.location, _WEAPON_WORTH))
    return places


def best_refuge(tick: Tick, places: Sequence[Refuge]) -> tuple[Vec | None, bool]:
    """The place that the bot reaches well before the enemy, hidden from it; and whether rays have shown all of that.

    Until its ray is back, a place counts as hidden by how much longer the enemy's path to it is than the straight line.
    """
    navigator, sight = tick.navigator, tick.sight
    threat = tick.last_enemy.location if tick.last_enemy else tick.location
    ours, theirs, viewpoint = navigator.distances(), navigator.distances(threat), sight.point_near(threat)
    best, most, certain = None, -math.inf, True
    for point, location, worth in places:
        our_path, their_path = ours.get(point, math.inf), theirs.get(point, math.inf)
        clear = sight.line_is_clear(viewpoint, location)
        if clear is None:
            hidden, certain = min(their_path - math.dist(threat, location), _ENOUGH_DETOUR), False
        else:
            hidden = 0.0 if clear else _ENOUGH_DETOUR
        merit = worth + min(their_path - our_path, _ENOUGH_LEAD) + 2 * hidden - our_path / 2
        if merit > most:
            best, most = location, merit
    return best, certain
