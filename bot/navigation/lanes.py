"""This module finds the ground that is known to be safe.

The server exports no walls or ledges, so the only safe ground is the lanes. A lane is the straight line of a link that
can be run along without jumping.
"""

import math
from collections.abc import Collection, Iterator

from msgspec import Struct

from bot.navigation.legs import Leg, leg_of, level_distance
from gamebots_client import Vec
from mapdata.graph import DOOR, Kind, Link, NavGraph, Point

ON_LANE = 60.0  # a location within this distance of a lane counts as on it
_HEIGHT_SLACK = 50.0  # stairs and ramps leave a link's straight line
_HEIGHT_WEIGHT = 4.0  # a difference in height counts this many times as much as a horizontal one
_POINTS_TRIED = 10
_BLOCK, _BLOCK_HEIGHT = 256.0, 128.0  # the lanes near each such block of space are looked up once
_MOST_BLOCKS = 20_000
_NOT_FOR_STANDING = (Kind.LIFT_CENTRE, Kind.JUMP_PAD)

_ROUNDING = 0.01

Ends = tuple[str, ...]
_Lane = tuple[float, float, float, float, float, float, float, Ends]  # x, y, z, dx, dy, dz, dx² + dy², ends
_Nearby = tuple[float, int, _Lane]  # a lane's horizontal distance from a block's middle, its rank in a tie, and itself


class Place(Struct, frozen=True, gc=False):
    """A `Place` says where a location lies relative to the graph."""

    spot: Vec  # the closest position on a lane, or a point that has no lanes
    gap: float  # the distance from the location to `spot`
    ends: Ends  # the ids of the points at the ends of that lane, or of that one point


class Lanes:
    """`Lanes` indexes the lanes of one graph, by point and by region of space."""

    def __init__(self, graph: NavGraph) -> None:
        self._graph = graph
        self._legs: dict[str, dict[str, Leg]] = {}  # these tables are filled on demand, to keep the start quick
        self._two_way: dict[str, list[Leg]] = {}
        self._by_point: dict[str, dict[Ends, tuple[Leg, _Lane]]] = {}
        self._by_block: dict[Vec, tuple[Vec, list[_Nearby]]] = {}

    def legs_from(self, point: str) -> dict[str, Leg]:
        """Return the legs that start at a point, by the id of the point that each leads to."""
        legs = self._legs.get(point)
        if legs is None:
            legs = self._legs[point] = {
                link.target: leg_of(self._graph, link) for link in self._graph.links_from(point)
            }
        return legs

    def run(self, source: str, target: str) -> Leg | None:
        """Return the leg from `source` to `target` if it is a plain run, or else None."""
        leg = self.legs_from(source).get(target)
        return leg if leg and leg.way == "run" else None

    def two_way(self, point: str) -> list[Leg]:
        """Return the legs from a point that can be run both ways without setting off a door, jump pad or teleporter."""
        legs = self._two_way.get(point)
        if legs is None:
            legs = self._two_way[point] = [
                leg
                for target, leg in self.legs_from(point).items()
                if leg.way == "run"
                and self.run(target, point)
                and not (leg.link and leg.link.flags & DOOR)
                and all(onward.way not in ("fly", "teleport") for onward in self.legs_from(target).values())
            ]
        return legs

    def place(self, location: Vec, likely: Link | None = None, shunned: Collection[Ends] = ()) -> Place | None:
        """Return the closest place on a lane, or None if there is none.

        The closest lane, unlike the closest point, is seldom behind a wall. The link `likely` is tried first. A lane in
        `shunned` is skipped unless the location is on it.
        """
        if likely and (leg := self.run(likely.source, likely.target)):
            place = _closest([(0.0, 0, _lane(leg, _ends(likely.source, likely.target)))], 0.0, location, ())
            if place and place.gap < ON_LANE:
                return place
        middle, lanes = self._around(location)
        return _closest(lanes, level_distance(location, middle) + _ROUNDING, location, shunned)

    def crossings(self, centre: Vec, radius: float, near: Vec) -> Iterator[Vec]:
        """Yield the places where a horizontal circle crosses the two-way lanes that are close to `near`."""
        for _, _, (x, y, z, dx, dy, dz, square, ends) in self._around(near)[1]:
            px, py = centre[0] - x, centre[1] - y
            middle = (px * dx + py * dy) / square
            spread = middle * middle - (px * px + py * py - radius * radius) / square
            if spread >= 0 and len(ends) == 2 and self._is_two_way(*ends):
                for share in (middle - math.sqrt(spread), middle + math.sqrt(spread)):
                    if 0 <= share <= 1:
                        yield x + dx * share, y + dy * share, z + dz * share

    def _is_two_way(self, a: str, b: str) -> bool:
        return self.run(a, b) in self.two_way(a) and self.run(b, a) in self.two_way(b)

    def _around(self, location: Vec) -> tuple[Vec, list[_Nearby]]:
        """Return the middle of the location's block of space and the lanes around it, the nearest first."""
        x, y, z = location
        block = x // _BLOCK, y // _BLOCK, z // _BLOCK_HEIGHT
        found = self._by_block.get(block)
        if found is None:
            if len(self._by_block) >= _MOST_BLOCKS:
                self._by_block.clear()
            middle = (block[0] + 0.5) * _BLOCK, (block[1] + 0.5) * _BLOCK, (block[2] + 0.5) * _BLOCK_HEIGHT
            lanes: dict[Ends, tuple[Leg, _Lane]] = {}
            for point in self._graph.near(middle, _POINTS_TRIED):
                lanes |= self._at(point)
            nearby = [(leg.gap(middle), rank, lane) for rank, (leg, lane) in enumerate(lanes.values())]
            found = self._by_block[block] = middle, sorted(nearby)
        return found

    def _at(self, point: Point) -> dict[Ends, tuple[Leg, _Lane]]:
        """Return the lanes from a point, by their ends. A point with none, such as a perch, is its own lane."""
        lanes = self._by_point.get(point.id)
        if lanes is None:
            legs = {
                _ends(point.id, target): leg for target, leg in self.legs_from(point.id).items() if leg.way == "run"
            }
            if not legs and point.kind not in _NOT_FOR_STANDING:
                legs = {(point.id,): Leg(point.location, point.location)}
            lanes = self._by_point[point.id] = {ends: (leg, _lane(leg, ends)) for ends, leg in legs.items()}
        return lanes


def _ends(source: str, target: str) -> Ends:
    return (source,) if source == target else (source, target) if source < target else (target, source)


def _lane(leg: Leg, ends: Ends) -> _Lane:
    (x, y, z), end = leg.start, leg.end
    dx, dy = end[0] - x, end[1] - y
    return x, y, z, dx, dy, end[2] - z, dx * dx + dy * dy or 1.0, ends


def _closest(lanes: list[_Nearby], off_middle: float, location: Vec, shunned: Collection[Ends]) -> Place | None:
    px, py, pz = location
    least, best, best_rank = math.inf, None, 0
    for from_middle, rank, (x, y, z, dx, dy, dz, square, ends) in lanes:
        if from_middle - off_middle > least:
            break  # neither this lane nor a later one can be nearer
        share = ((px - x) * dx + (py - y) * dy) / square
        share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
        x, y = x + dx * share, y + dy * share
        gap = math.hypot(x - px, y - py)
        if gap <= least:
            z += dz * share
            if (height := abs(z - pz) - _HEIGHT_SLACK) > 0:
                gap = math.hypot(gap, height * _HEIGHT_WEIGHT)
            if (gap < least or (gap == least and rank < best_rank)) and (gap < ON_LANE or ends not in shunned):
                least, best, best_rank = gap, Place((x, y, z), gap, ends), rank
    return best
