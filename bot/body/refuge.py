"""This module chooses the place to which an escaping bot runs."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from bot.tick import FULL_HEALTH, Tick
from gamebots_client import Vec
from mapdata.catalogue import PickupKind

_POINTS_TRIED = 16
_ENOUGH_LEAD = 1000.0  # a greater head start over the enemy than this distance adds nothing
_ENOUGH_DETOUR = 400.0
_HEALTH_POINT_WORTH = 50.0  # a health point is worth running this distance
_WEAPON_WORTH = 1500.0


class Refuge(NamedTuple):
    """A `Refuge` is a place to which the bot could escape."""

    point: str
    location: Vec
    worth: float = 0.0  # the worth of the item there, as a distance that is worth running for it


def possible_refuges(tick: Tick, rng: random.Random) -> list[Refuge]:
    """Return some random points, and the places of the health or weapons that the bot needs."""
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
    """Return the best place to escape to, and whether the rays to all the places have come back.

    A good place is near, is hidden from the enemy, and can be reached well before the enemy gets there. Until its ray
    is back, a place counts as hidden by how much longer the enemy's path to it is than the straight line.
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
