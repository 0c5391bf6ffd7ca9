"""This module computes paths and other facts that depend only on a graph. Each is computed on demand and cached."""

import math
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from bot.navigation.lanes import Ends, Lanes, Place
from bot.navigation.legs import Leg
from gamebots_client import Vec
from mapdata.graph import Link, NavGraph

_ANSWERS_KEPT = 4096  # of each kind
MAPS_KEPT = 2


class LaneEnd(NamedTuple):
    """A `LaneEnd` is the navigation point at one end of a lane."""

    point: str
    location: Vec
    arrival: Link | None  # the link that runs along the lane to this end
    can_enter: bool  # whether the lane can be run from this end


class Paths:
    """`Paths` finds and caches the paths of one graph. It holds nothing learned, so bots on the same map share one."""

    def __init__(self, graph: NavGraph) -> None:
        self.graph = graph
        self.lanes = Lanes(graph)
        self.locate = lru_cache(_ANSWERS_KEPT)(self.lanes.place)  # for goals, which are asked for again and again
        self.lane_ends = lru_cache(_ANSWERS_KEPT)(self._lane_ends)
        self._usual_legs = lru_cache(_ANSWERS_KEPT)(self._legs)

    def legs(self, start: str, end: str, avoided: Collection[Link]) -> tuple[Leg, ...] | None:
        """Return the legs of the best path between two points that uses no `avoided` link, or None if there is none."""
        return self._legs(start, end, avoided) if avoided else self._usual_legs(start, end)

    def length(self, place: Place, goal_place: Place) -> float:
        """Return the cost of the best path from one place to another, or infinity if there is none."""
        points, best = self.graph.points, math.inf
        if place.ends == goal_place.ends:
            best = math.dist(place.spot, goal_place.spot)
        else:
            for start in place.ends:
                costs, lead = self.graph.distances(start), math.dist(place.spot, points[start].location)
                for end in goal_place.ends:
                    if end in costs:
                        best = min(best, lead + costs[end] + math.dist(points[end].location, goal_place.spot))
        return place.gap + best + goal_place.gap

    def _legs(self, start: str, end: str, avoided: Collection[Link] = ()) -> tuple[Leg, ...] | None:
        path = self.graph.path(start, end, avoided)
        return None if path is None else tuple([self.lanes.legs_from(link.source)[link.target] for link in path])

    def _lane_ends(self, ends: Ends) -> list[LaneEnd]:
        found = []
        for end, other in zip(ends, ends[::-1], strict=True):
            arrival, entry = self.lanes.run(other, end), self.lanes.run(end, other)
            found.append(LaneEnd(end, self.graph.points[end].location, arrival.link if arrival else None, bool(entry)))
        return found


@lru_cache(MAPS_KEPT)
def shared_paths(graph: NavGraph) -> Paths:
    """Return the one `Paths` object that all bots share for this graph."""
    return Paths(graph)
