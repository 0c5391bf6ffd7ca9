"""Where to flee to."""

import math
import random

from bot.tick import FULL_HEALTH, Tick
from gamebots_client import Vec
from mapdata.catalogue import PickupKind

_POINTS_TRIED = 16
_ENOUGH_LEAD = 1000.0
_ENOUGH_DETOUR = 400.0
_HEALTH_POINT_WORTH = 50.0  # in units of running
_WEAPON_WORTH = 1500.0


def find_refuge(tick: Tick, rng: random.Random) -> Vec | None:
    """A place that we reach before the enemy, hidden from it, and with health or a missing gun if possible.

    The server exports no walls. A place counts as hidden if the enemy's path to it is longer than the straight line.
    """
    navigator = tick.navigator
    ours = navigator.distances()
    threat = tick.last_enemy.location if tick.last_enemy else tick.location
    theirs = navigator.distances(threat)
    points = rng.sample(list(ours), min(len(ours), _POINTS_TRIED))
    places = [(point, navigator.graph.points[point].location, 0.0) for point in points]
    for item, _ in tick.items.trips():
        pickup = item.pickup
        if item.point and tick.items.may_be_there(item, tick.time):
            if pickup.kind is PickupKind.HEALTH and tick.health < FULL_HEALTH:
                places.append((item.point, item.location, min(pickup.amount, 50) * _HEALTH_POINT_WORTH))
            elif pickup.kind is PickupKind.WEAPON and not tick.loaded:
                places.append((item.point, item.location, _WEAPON_WORTH))

    def merit(place: tuple[str, Vec, float]) -> float:
        point, location, worth = place
        their_path = theirs.get(point, math.inf)
        lead = min(their_path - ours[point], _ENOUGH_LEAD)
        hidden = min(their_path - math.dist(threat, location), _ENOUGH_DETOUR)
        return worth + lead + 2 * hidden - ours[point] / 2

    places = [place for place in places if place[2] or math.dist(place[1], tick.location) > _ENOUGH_DETOUR]
    return max(places, key=merit)[1] if places else None
