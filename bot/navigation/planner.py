"""Chooses the legs to travel: to a goal, or round an enemy."""

import math
from collections.abc import Collection
from functools import lru_cache

from msgspec.structs import replace

from bot.navigation.failures import AVOID_SECONDS, Failures
from bot.navigation.lanes import ON_LANE, Ends, Lanes, Place
from bot.navigation.legs import Leg, level_distance
from gamebots_client import Vec
from mapdata.graph import Link, NavGraph

_CORNER = 0.1  # of a map's points
_AT_POINT = 35.0
_BY_POINT = 100.0
_LOOK_AHEAD = 350.0  # a strafing move is judged by where it is after this far
_RANGE_SLACK = 100.0
_KEPT = 1024  # answers of each kind


class Planner:
    def __init__(self, graph: NavGraph) -> None:
        self.failures = Failures()
        self._graph = graph
        self._survey()
        self._shunned: dict[Ends, float] = {}  # lanes that we could not get back to

    def _survey(self) -> None:
        """Starts afresh all that is worked out from the graph and kept."""
        self.lanes = Lanes(self._graph)
        self.locate = lru_cache(_KEPT)(self.lanes.place)  # for goals, which are asked for again and again
        self._ways_out = lru_cache(_KEPT)(self._find_ways_out)
        self._usual_legs = lru_cache(_KEPT)(self._find_legs)

    def avoid(self, link: Link, here: Vec, now: float) -> None:
        """If the body got stuck beside the link's target, the other runs to that point are avoided too."""
        until = self.failures.count(link, now)
        if math.dist(here, self._graph.points[link.target].location) < _BY_POINT:
            for neighbour in self.lanes.legs_from(link.target):
                if (leg := self.lanes.run(neighbour, link.target)) and leg.link:
                    self.failures.avoid(leg.link, until)

    def give_up(self, link: Link, now: float) -> None:
        """Never takes a deadly link again, unless it is the only way out of a corner of the map."""
        self.failures.count(link, now)
        if self._graph.count_reachable(link.source, {link}) < _CORNER * len(self._graph):
            return
        back = self.lanes.run(link.source, link.target) and self.lanes.run(link.target, link.source)
        if back and back.link:  # a walk is as deadly one way as the other
            self._graph.remove(back.link)
        self._graph.remove(link)
        self._survey()

    def shun(self, place: Place, now: float) -> None:
        self._shunned[place.ends] = now + AVOID_SECONDS

    def review(self, now: float, health: int) -> None:
        """Call it at each batch."""
        self.failures.review(now, health)
        if self._shunned:
            self._shunned = {ends: end for ends, end in self._shunned.items() if 0 < end - now <= AVOID_SECONDS}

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
        departures = self._departures(here, place)
        rest = _leave(goal_place, goal)
        if place.ends == goal_place.ends:
            if place.gap < ON_LANE > goal_place.gap and level_distance(here, goal) < 2 * ON_LANE:
                return [Leg(here, goal)]
            for legs in departures.values():
                if level_distance(goal_place.spot, legs[-1].end) <= level_distance(place.spot, legs[-1].end):
                    return [*legs[:-1], replace(legs[-1], end=goal_place.spot if len(rest) > 1 else goal), *rest[1:]]
        options = []
        for end, at_end, _, onward in self._ways_out(goal_place.ends):
            if onward or level_distance(at_end, goal_place.spot) < _AT_POINT:
                last_stretch = math.dist(at_end, goal)
                for start, legs in departures.items():
                    if (cost := self._graph.distances(start).get(end)) is not None:
                        options.append((math.dist(here, legs[-1].end) + cost + last_stretch, start, end))
        options.sort()
        avoided = self.failures.avoided
        for _, start, end in options:
            path = self._find_legs(start, end, avoided) if avoided else self._usual_legs(start, end)
            if path is not None:
                legs = departures[start] + path
                if level_distance(legs[-1].end, goal) < _AT_POINT / 2:
                    return legs
                return [*legs, Leg(legs[-1].end, rest[0].end), *rest[1:]]
        return None

    def _find_legs(self, start: str, end: str, avoided: Collection[Link] = ()) -> list[Leg] | None:
        path = self._graph.path(start, end, avoided)
        return None if path is None else [self.lanes.legs_from(link.source)[link.target] for link in path]

    def circle(self, here: Vec, place: Place, enemy: Vec, distance: float, side: float) -> tuple[list[Leg], float]:
        """The legs that best go round `enemy` at `distance`, and how far round they lead; `side` is 1 or -1."""
        x, y, _ = here
        ex, ey, _ = enemy
        gap = math.hypot(ex - x, ey - y) or 1.0
        across_x, across_y = -side * (ey - y) / gap, side * (ex - x) / gap
        avoided = self.failures.avoided
        best: list[Leg] = []
        best_merit, best_sideways = -math.inf, 0.0
        for end, legs in self._departures(here, place).items():
            onward = self.lanes.two_way(end)
            if avoided:
                onward = [leg for leg in onward if leg.link not in avoided]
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
                share = run / (level_distance(start, towards) or 1.0)
                share = share if share < 1.0 else 1.0
                px, py = start[0] + (towards[0] - start[0]) * share, start[1] + (towards[1] - start[1]) * share
                sideways = (px - x) * across_x + (py - y) * across_y
                off_range = abs(math.hypot(ex - px, ey - py) - distance) - _RANGE_SLACK
                merit = sideways - off_range if off_range > 0.0 else sideways
                if merit > best_merit:
                    best, best_merit, best_sideways = [*legs, leg] if leg else legs, merit, sideways
        return best, best_sideways

    def _departures(self, here: Vec, place: Place) -> dict[str, list[Leg]]:
        """The legs from `here` to each end of its lane that one may run to."""
        back = [Leg(here, place.spot)] if place.gap >= ON_LANE else []
        start = place.spot if back else here
        avoided, found = self.failures.avoided, {}
        for end, location, link, _ in self._ways_out(place.ends):
            if not (avoided and link in avoided) or level_distance(start, location) < _AT_POINT:
                found[end] = [*back, Leg(start, location, "run", link)]
        return found

    def _find_ways_out(self, ends: Ends) -> list[tuple[str, Vec, Link | None, Leg | None]]:
        """Each end of a lane, with its location, the link that runs along the lane to it, and the run back."""
        found = []
        for end, other in zip(ends, ends[::-1], strict=True):
            run = self.lanes.run(other, end)
            found.append((end, self._graph.points[end].location, run.link if run else None, self.lanes.run(end, other)))
        return found


def _leave(place: Place, goal: Vec) -> list[Leg]:
    """Keep to the lane for as long as it leads towards a goal that lies off it."""
    if place.gap < ON_LANE:
        return [Leg(place.spot, goal)]
    return [Leg(place.spot, place.spot), Leg(place.spot, goal)]
