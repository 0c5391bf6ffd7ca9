"""Chooses the legs to travel: to a goal, or round an enemy."""

import math
from functools import lru_cache

from bot.navigation.lanes import ON_LANE, Lanes, Place
from bot.navigation.legs import Leg, level_distance
from gamebots_client import Vec
from mapdata.graph import Link, NavGraph

_AVOID_SECONDS = 20.0  # for each time that a link has failed
_LONGEST_AVOIDANCE = 120.0
_AT_POINT = 35.0
_BY_POINT = 100.0
_LOOK_AHEAD = 350.0  # a strafing move is judged by where it is after this far
_RANGE_SLACK = 100.0
_PLACES_KEPT = 512


class Planner:
    def __init__(self, graph: NavGraph) -> None:
        self.lanes = Lanes(graph)
        self.failures: dict[Link, int] = {}
        self._graph = graph
        self._avoided: dict[Link, float] = {}  # until when
        self._shunned: dict[tuple[str, ...], float] = {}  # lanes that we could not get back to
        self.locate = lru_cache(_PLACES_KEPT)(self.lanes.place)  # for goals, which are asked for again and again

    def avoid(self, link: Link, here: Vec, now: float) -> None:
        """If the body got stuck beside the link's target, the other runs to that point are avoided too."""
        self.failures[link] = self.failures.get(link, 0) + 1
        self._avoided[link] = until = now + min(_AVOID_SECONDS * self.failures[link], _LONGEST_AVOIDANCE)
        if math.dist(here, self._graph.points[link.target].location) < _BY_POINT:
            for neighbour in self.lanes.legs_from(link.target):
                if (leg := self.lanes.run(neighbour, link.target)) and leg.link:
                    self._avoided[leg.link] = until

    def shun(self, place: Place, now: float) -> None:
        self._shunned[place.ends] = now + _AVOID_SECONDS

    def forgive(self, now: float) -> None:
        """A restart sets the clock back, so a term that ends too far ahead is over too."""
        if self._avoided or self._shunned:
            self._avoided = {link: end for link, end in self._avoided.items() if 0 < end - now <= _LONGEST_AVOIDANCE}
            self._shunned = {ends: end for ends, end in self._shunned.items() if 0 < end - now <= _AVOID_SECONDS}

    def place(self, location: Vec, likely: Link | None) -> Place | None:
        return self.lanes.place(location, likely, self._shunned)

    def length(self, place: Place, goal_place: Place) -> float:
        """The cost of the best path from one place to another; infinite if there is none."""
        points, best = self._graph.points, math.inf
        if place.ends == goal_place.ends:
            best = math.dist(place.spot, goal_place.spot)
        else:
            for start in place.ends:
                costs, lead = self._graph.distances(start), math.dist(place.spot, points[start].location)
                for end in goal_place.ends:
                    if end in costs:
                        best = min(best, lead + costs[end] + math.dist(points[end].location, goal_place.spot))
        return place.gap + best + goal_place.gap

    def route(self, here: Vec, place: Place, goal: Vec, goal_place: Place) -> list[Leg] | None:
        """From `here` back on to the graph, over it, and off it to `goal`."""
        points = self._graph.points
        departures = self._departures(here, place)
        rest = _leave(goal_place, goal)
        if place.ends == goal_place.ends:
            if place.gap < ON_LANE > goal_place.gap and level_distance(here, goal) < 2 * ON_LANE:
                return [Leg(here, goal)]
            for end, legs in departures.items():
                if level_distance(goal_place.spot, legs[-1].end) <= level_distance(place.spot, points[end].location):
                    return [*legs[:-1], legs[-1]._replace(end=goal_place.spot if len(rest) > 1 else goal), *rest[1:]]
        options = sorted(
            (math.dist(here, points[start].location) + cost + math.dist(points[end].location, goal), start, end)
            for start in departures
            for end, other in zip(goal_place.ends, goal_place.ends[::-1], strict=True)
            if self.lanes.run(end, other) or level_distance(points[end].location, goal_place.spot) < _AT_POINT
            if (cost := self._graph.distances(start).get(end)) is not None
        )
        for _, start, end in options:
            path = self._graph.path(start, end, self._avoided)
            if path is not None:
                legs = departures[start] + [self.lanes.legs_from(link.source)[link.target] for link in path]
                if level_distance(legs[-1].end, goal) < _AT_POINT / 2:
                    return legs
                return [*legs, rest[0]._replace(start=legs[-1].end), *rest[1:]]
        return None

    def circle(self, here: Vec, place: Place, enemy: Vec, distance: float, side: float) -> tuple[list[Leg], float]:
        """The legs that best go round `enemy` at `distance`, and how far round they lead; `side` is 1 or -1."""
        x, y, _ = here
        ex, ey, _ = enemy
        gap = math.hypot(ex - x, ey - y) or 1.0
        across_x, across_y = -side * (ey - y) / gap, side * (ex - x) / gap
        best: list[Leg] = []
        best_merit, best_sideways = -math.inf, 0.0
        for end, legs in self._departures(here, place).items():
            onward = [leg for leg in self.lanes.two_way(end) if not (self._avoided and leg.link in self._avoided)]
            if not onward:
                continue
            corner = legs[-1].end
            length = level_distance(here, corner)
            for leg in onward if length < _LOOK_AHEAD else [None]:
                if leg is None:
                    start, towards, run = here, corner, _LOOK_AHEAD
                elif length > _AT_POINT and leg.link and leg.link.target in place.ends:
                    continue  # it would only turn back
                else:
                    start, towards, run = corner, leg.end, _LOOK_AHEAD - length
                share = min(1.0, run / (level_distance(start, towards) or 1.0))
                px, py = start[0] + (towards[0] - start[0]) * share, start[1] + (towards[1] - start[1]) * share
                sideways = (px - x) * across_x + (py - y) * across_y
                merit = sideways - max(0.0, abs(math.hypot(ex - px, ey - py) - distance) - _RANGE_SLACK)
                if merit > best_merit:
                    best, best_merit, best_sideways = [*legs, leg] if leg else legs, merit, sideways
        return best, best_sideways

    def _departures(self, here: Vec, place: Place) -> dict[str, list[Leg]]:
        """The legs from `here` to each end of its lane that one may run to."""
        back = [Leg(here, place.spot)] if place.gap >= ON_LANE else []
        start = place.spot if back else here
        found = {}
        for end, other in zip(place.ends, place.ends[::-1], strict=True):
            location = self._graph.points[end].location
            lane = self.lanes.run(other, end)
            link = lane.link if lane else None
            if not (self._avoided and link in self._avoided) or level_distance(start, location) < _AT_POINT:
                found[end] = [*back, Leg(start, location, link=link)]
        return found


def _leave(place: Place, goal: Vec) -> list[Leg]:
    """Keep to the lane for as long as it leads towards a goal that lies off it."""
    if place.gap < ON_LANE:
        return [Leg(place.spot, goal)]
    return [Leg(place.spot, place.spot), Leg(place.spot, goal)]
