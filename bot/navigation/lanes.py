"""The ground that is known to be safe. The server exports no walls or ledges, so it is the links that one can run."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.navigation.legs import Leg, Way, leg_of
from gamebots_client import Vec
from mapdata.graph import DOOR, Kind, Link, NavGraph, Point

ON_LANE = 60.0
_HEIGHT_SLACK = 50.0  # stairs and ramps leave a link's straight line
_HEIGHT_WEIGHT = 4.0
_POINTS_TRIED = 10
_BLOCK, _BLOCK_HEIGHT = 256.0, 128.0  # the lanes near each such block of space are looked up once
_MOST_BLOCKS = 20_000
_NOT_FOR_STANDING = (Kind.LIFT_CENTRE, Kind.JUMP_PAD)

_Lane = tuple[float, float, float, float, float, float, float, tuple[str, ...]]  # start, run, its square, ends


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
        self._by_point: dict[str, list[_Lane]] = {}
        self._by_block: dict[Vec, list[_Lane]] = {}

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
            place = _closest([_lane(leg.start, leg.end, likely.source, likely.target)], location, ())
            if place and place.gap < ON_LANE:
                return place
        return _closest(self._around(location), location, shunned)

    def crossings(self, centre: Vec, radius: float, near: Vec) -> Iterator[Vec]:
        """Where a level circle crosses those lanes about `near` that can be run both ways."""
        for x, y, z, dx, dy, dz, square, ends in self._around(near):
            px, py = centre[0] - x, centre[1] - y
            middle = (px * dx + py * dy) / square
            spread = middle * middle - (px * px + py * py - radius * radius) / square
            if spread >= 0 and len(ends) == 2 and self._is_two_way(*ends):
                for share in (middle - math.sqrt(spread), middle + math.sqrt(spread)):
                    if 0 <= share <= 1:
                        yield x + dx * share, y + dy * share, z + dz * share

    def _is_two_way(self, a: str, b: str) -> bool:
        return self.run(a, b) in self.two_way(a) and self.run(b, a) in self.two_way(b)

    def _around(self, location: Vec) -> list[_Lane]:
        x, y, z = location
        block = x // _BLOCK, y // _BLOCK, z // _BLOCK_HEIGHT
        lanes = self._by_block.get(block)
        if lanes is None:
            if len(self._by_block) >= _MOST_BLOCKS:
                self._by_block.clear()
            middle = (block[0] + 0.5) * _BLOCK, (block[1] + 0.5) * _BLOCK, (block[2] + 0.5) * _BLOCK_HEIGHT
            points = self._graph.near(middle, _POINTS_TRIED)
            lanes = self._by_block[block] = list({lane[-1]: lane for p in points for lane in self._at(p)}.values())
        return lanes

    def _at(self, point: Point) -> list[_Lane]:
        """The lanes from a point. One that has none, such as a perch that is left by dropping, is its own lane."""
        lanes = self._by_point.get(point.id)
        if lanes is None:
            legs = self.legs_from(point.id).items()
            lanes = [_lane(leg.start, leg.end, point.id, target) for target, leg in legs if leg.way is Way.RUN]
            if not lanes and point.kind not in _NOT_FOR_STANDING:
                lanes = [_lane(point.location, point.location, point.id, point.id)]
            self._by_point[point.id] = lanes
        return lanes


def _lane(start: Vec, end: Vec, source: str, target: str) -> _Lane:
    x, y, z = start
    dx, dy = end[0] - x, end[1] - y
    ends = (source,) if source == target else (source, target) if source < target else (target, source)
    return x, y, z, dx, dy, end[2] - z, dx * dx + dy * dy or 1.0, ends


def _closest(lanes: list[_Lane], location: Vec, shunned: Collection[tuple[str, ...]]) -> Place | None:
    px, py, pz = location
    least, best = math.inf, None
    for x, y, z, dx, dy, dz, square, ends in lanes:
        share = ((px - x) * dx + (py - y) * dy) / square
        share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
        x, y = x + dx * share, y + dy * share
        gap = math.hypot(x - px, y - py)
        if gap < least:
            z += dz * share
            if (height := abs(z - pz) - _HEIGHT_SLACK) > 0:
                gap = math.hypot(gap, height * _HEIGHT_WEIGHT)
            if gap < least and (gap < ON_LANE or ends not in shunned):
                least, best = gap, ((x, y, z), ends)
    return Place(best[0], least, best[1]) if best else None
