"""This module plans routes: the legs that lead to a goal, or that circle an enemy."""

import math

from msgspec.structs import replace

from bot.navigation.failures import AVOID_SECONDS, Failures
from bot.navigation.lanes import ON_LANE, Ends, Place
from bot.navigation.legs import Leg, level_distance
from bot.navigation.paths import Paths, shared_paths
from gamebots_client import Vec
from mapdata.graph import Link, NavGraph

_CORNER = 0.1  # a region with less than this share of the map's points is a corner
_AT_POINT = 35.0
_BY_POINT = 100.0
_LOOK_AHEAD = 350.0  # a strafing move is judged by where the body is after this distance
_RANGE_SLACK = 100.0


class Planner:
    """A `Planner` plans routes for one bot, and keeps them off the links and lanes on which it has failed."""

    def __init__(self, graph: NavGraph) -> None:
        self.failures = Failures()
        self.paths = shared_paths(graph)  # it is shared with other bots until a link is given up
        self._shunned: dict[Ends, float] = {}  # the lanes that the body could not get back to, and until when

    def avoid(self, link: Link, here: Vec, now: float) -> None:
        """Avoid a failed link. If the body is stuck beside its target, avoid the other runs to that point too."""
        until = self.failures.count(link, now)
        if math.dist(here, self.paths.graph.points[link.target].location) < _BY_POINT:
            for neighbour in self.paths.lanes.legs_from(link.target):
                if (leg := self.paths.lanes.run(neighbour, link.target)) and leg.link:
                    self.failures.avoid(leg.link, until)

    def give_up(self, link: Link, now: float) -> None:
        """Remove a deadly link from the graph, unless it is the only way out of a corner of the map."""
        self.failures.count(link, now)
        graph, lanes = self.paths.graph, self.paths.lanes
        if graph.count_reachable(link.source, {link}) < _CORNER * len(graph):
            return
        back = lanes.run(link.source, link.target) and lanes.run(link.target, link.source)
        deadly = {link, back.link} if back and back.link else {link}  # a walk is as deadly one way as the other
        self.paths = Paths(graph.without(deadly))

    def use(self, graph: NavGraph) -> None:
        """Plan on another graph of the same map from now on."""
        self.paths = shared_paths(graph)

    def shun(self, place: Place, now: float) -> None:
        """For a time, stop planning from the lane of a place that the body could not get back to."""
        self._shunned[place.ends] = now + AVOID_SECONDS

    def review(self, now: float, health: int) -> None:
        """Stop avoiding the links and lanes whose time is up. Call it at each batch."""
        self.failures.review(now, health)
        if self._shunned:
            self._shunned = {ends: end for ends, end in self._shunned.items() if 0 < end - now <= AVOID_SECONDS}

    def place(self, location: Vec, likely: Link | None) -> Place | None:
        """Return the body's place on the graph, trying the link `likely` first, or None if there is no lane."""
        return self.paths.lanes.place(location, likely, self._shunned)

    def route(self, here: Vec, place: Place, goal: Vec, goal_place: Place) -> list[Leg] | None:
        """Return the legs that lead from `here` onto the graph, over it, and off it to `goal`, or None if none do."""
        departures = self._departures(here, place)
        rest = _leave(goal_place, goal)
        if place.ends == goal_place.ends:
            if place.gap < ON_LANE > goal_place.gap and level_distance(here, goal) < 2 * ON_LANE:
                return [Leg(here, goal)]
            for legs in departures.values():
                if level_distance(goal_place.spot, legs[-1].end) <= level_distance(place.spot, legs[-1].end):
                    return [*legs[:-1], replace(legs[-1], end=goal_place.spot if len(rest) > 1 else goal), *rest[1:]]
        options = []
        for end, at_end, _, can_enter in self.paths.lane_ends(goal_place.ends):
            if can_enter or level_distance(at_end, goal_place.spot) < _AT_POINT:
                last_stretch = math.dist(at_end, goal)
                for start, legs in departures.items():
                    if (cost := self.paths.graph.distances(start).get(end)) is not None:
                        options.append((math.dist(here, legs[-1].end) + cost + last_stretch, start, end))
        options.sort()
        for _, start, end in options:
            path = self.paths.legs(start, end, self.failures.avoided)
            if path is not None:
                legs = [*departures[start], *path]
                if level_distance(legs[-1].end, goal) < _AT_POINT / 2:
                    return legs
                return [*legs, Leg(legs[-1].end, rest[0].end), *rest[1:]]
        return None

    def circle(self, here: Vec, place: Place, enemy: Vec, distance: float, side: float) -> tuple[list[Leg], float]:
        """Return the legs that best circle `enemy` at `distance`, and how far sideways they lead.

        `side` is 1 or -1, for the two directions.
        """
        x, y, _ = here
        ex, ey, _ = enemy
        gap = math.hypot(ex - x, ey - y) or 1.0
        across_x, across_y = -side * (ey - y) / gap, side * (ex - x) / gap
        avoided = self.failures.avoided
        best: list[Leg] = []
        best_merit, best_sideways = -math.inf, 0.0
        for end, legs in self._departures(here, place).items():
            onward = self.paths.lanes.two_way(end)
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
        """Return the legs from `here` to each end of its lane that the body may run to, by that end's id."""
        back = [Leg(here, place.spot)] if place.gap >= ON_LANE else []
        start = place.spot if back else here
        avoided, found = self.failures.avoided, {}
        for end, location, link, _ in self.paths.lane_ends(place.ends):
            if not (avoided and link in avoided) or level_distance(start, location) < _AT_POINT:
                found[end] = [*back, Leg(start, location, "run", link)]
        return found


def _leave(place: Place, goal: Vec) -> list[Leg]:
    """Return the last legs to a goal. They keep to the lane for as long as it leads towards a goal that lies off it."""
    if place.gap < ON_LANE:
        return [Leg(place.spot, goal)]
    return [Leg(place.spot, place.spot), Leg(place.spot, goal)]
