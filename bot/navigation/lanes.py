"""The ground that is known to be safe. The server exports no walls or ledges, so that is the links one can run along."""

import math
from collections.abc import Collection
from typing import NamedTuple

from bot.navigation.legs import Leg, Way, closest_on, leg_of, level_distance
from gamebots_client import Vec
from mapdata.graph import DOOR, Kind, Link, NavGraph

ON_LANE = 60.0
_HEIGHT_SLACK = 50.0  # stairs and ramps leave a link's straight line
_HEIGHT_WEIGHT = 4.0
_POINTS_TRIED = 6
_NOT_FOR_STANDING = (Kind.LIFT_CENTRE, Kind.JUMP_PAD)


class Place(NamedTuple):
    """Where a location lies on the graph."""

    spot: Vec  # the closest place on a lane, or a point with no lanes
    gap: float  # how far that is
    ends: tuple[str, ...]  # the points at the ends of that lane, or that one point


class Lanes:
    def __init__(self, graph: NavGraph) -> None:
        self._graph = graph
        self._legs: dict[str, dict[str, Leg]] = {}  # filled as they are asked for, to keep the start quick
        self._two_way: dict[str, list[Leg]] = {}

    def legs_from(self, point: str) -> dict[str, Leg]:
        """By the point that each leads to."""
        legs = self._legs.get(point)
        if legs is None:
            legs = self._legs[point] = {
                link.target: leg_of(self._graph, link) for link in self._graph.links_from(point)
            }
        return legs

    def run(self, source: str, target: str) -> Leg | None:
        leg = self.legs_from(source).get(target)
        return leg if leg and leg.way is Way.RUN else None

    def two_way(self, point: str) -> list[Leg]:
        """The legs from a point along which one can run back and forth, and set nothing off."""
        legs = self._two_way.get(point)
        if legs is None:
            legs = self._two_way[point] = [
                leg
                for target, leg in self.legs_from(point).items()
                if leg.way is Way.RUN
                and self.run(target, point)
                and not (leg.link and leg.link.flags & DOOR)
                and all(onward.way not in (Way.FLY, Way.TELEPORT) for onward in self.legs_from(target).values())
            ]
        return legs

    def place(
        self, location: Vec, likely: Link | None = None, shunned: Collection[tuple[str, ...]] = ()
    ) -> Place | None:
        """The closest lane, which unlike the closest point is seldom behind a wall. None if there is none."""
        if likely and (leg := self.run(likely.source, likely.target)):
            spot = closest_on(leg.start, leg.end, location)
            if (gap := _gap(spot, location)) < ON_LANE:
                return Place(spot, gap, _ends(likely.source, likely.target))
        best = None
        for point in self._graph.near(location, _POINTS_TRIED + len(shunned)):
            if point.kind in _NOT_FOR_STANDING:
                continue
            found = [(point.location, point.id)] + [
                (closest_on(leg.start, leg.end, location), target)
                for target, leg in self.legs_from(point.id).items()
                if leg.way is Way.RUN
            ]
            for spot, target in found:
                gap = _gap(spot, location)
                if best is None or gap < best.gap:
                    ends = _ends(point.id, target)
                    if gap < ON_LANE or ends not in shunned:
                        best = Place(spot, gap, ends)
            if best and best.gap < 1:
                break
        return best


def _ends(one: str, other: str) -> tuple[str, ...]:
    return tuple(sorted({one, other}))


def _gap(spot: Vec, location: Vec) -> float:
    return math.hypot(
        level_distance(spot, location), max(0.0, abs(spot[2] - location[2]) - _HEIGHT_SLACK) * _HEIGHT_WEIGHT
    )
