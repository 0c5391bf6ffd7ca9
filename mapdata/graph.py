"""This module has the navigation graph that a server's export describes, and finds paths over it."""

import math
from collections import OrderedDict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from heapq import heappop, heappush
from itertools import product, repeat

from mapdata.body import GRAVITY, HALF_HEIGHT, RADIUS
from mapdata.read_only import ReadOnlyDict

Vector = tuple[float, float, float]

# Bits of a link's flags.
WALK, FLY, SWIM, JUMP, DOOR, SPECIAL, LADDER, PROSCRIBED, FORCED, PLAYER_ONLY = (1 << bit for bit in range(10))
UNUSABLE = FLY | SWIM | LADDER | PROSCRIBED | PLAYER_ONLY

MAX_LAUNCH_SPEED = 680.0  # the greatest NeededJump Z that a double jump makes up for

# What a link costs beyond its length, in units of running.
_JUMP_COST = 150.0
_TELEPORT_COST = 200.0
_LIFT_COST = 300.0
_CALL_COST = 1500.0
_LAST_RESORT = 20_000.0

# The NeededJump Z from which the game's own bots want more than a double jump (JumpSpot.SpecialCost).
_HARD_LAUNCH, _HARD_LAUNCH_DOWNWARD, _DOWNWARD = 510.0, 646.0, 32.0

# The most by which a lift's centre and its exit differ in height at one stop. On real maps it is up to 66.
_SAME_STOP = 100.0
_BUCKET = 512.0
_HEIGHT_WEIGHT = 3.0  # heights count this many times over, so that a point on the same floor is preferred
_CACHED_POINTS = 200_000  # over all the cached searches
_FEWEST_SEARCHES = 64  # enough for a match of bots that share the graph


class Kind(Enum):
    """A `Kind` says what a navigation point is for.

    Attributes:
        PATH: It is an ordinary point on the way.
        START: Players spawn here.
        ITEM: A pickup spawns here.
        LIFT_CENTRE: It is on a lift, and moves with it.
        LIFT_EXIT: Players get on or off a lift here.
        JUMP_PAD: It throws a player who steps on it.
        JUMP_SPOT: It takes a special jump to reach.
        TELEPORTER: It is a teleporter's entry or exit.
        DOOR: It is in a doorway that has a door.
    """

    PATH = "path"
    START = "start"
    ITEM = "item"
    LIFT_CENTRE = "lift centre"
    LIFT_EXIT = "lift exit"
    JUMP_PAD = "jump pad"
    JUMP_SPOT = "jump spot"
    TELEPORTER = "teleporter"
    DOOR = "door"


@dataclass(frozen=True, slots=True)
class Point:
    """A `Point` is a node of the navigation graph, which is a place where a body can stand.

    Attributes:
        id: The point's id, as the server's messages give it.
        location: The centre of a body that stands there, in uu. For a lift's centre, the lift is taken to be at rest.
        kind: What the point is for.
        mover: The id of the lift or door that it belongs to, if any.
        lift_offset: For a lift's centre, the vector from the lift's location to this point, in uu.
        lift_jump_exit: Whether the point can be reached only by jumping off a rising lift.
        comes_when_called: For a lift's centre, whether a touch or a trigger starts the lift, so that it can be called
            from another floor. Otherwise only a rider starts it.
    """

    id: str
    location: Vector
    kind: Kind = Kind.PATH
    mover: str | None = None
    lift_offset: Vector | None = None
    lift_jump_exit: bool = False
    comes_when_called: bool = False


@dataclass(frozen=True, slots=True)
class Link:
    """A `Link` is a one-way edge of the navigation graph.

    Attributes:
        source: The id of the point at which it starts.
        target: The id of the point at which it ends.
        flags: The sum of the bits that describe it, which are those of `gamebots_client.messages.NavLink`.
        needed_jump: The velocity at take-off that it needs, in uu per game second, or None if the map gives none.
        force_double_jump: Whether it always needs a double jump.
        only_translocator: Whether it can be crossed only with the translocator.
        radius: The radius of the widest body that fits, in uu.
        half_height: The half-height of the tallest body that fits, in uu.
        gravity: The downward acceleration under which it is jumped, in uu per game second squared.
    """

    source: str
    target: str
    flags: int = WALK
    needed_jump: Vector | None = None
    force_double_jump: bool = False
    only_translocator: bool = False
    radius: float = 72.0
    half_height: float = 100.0
    gravity: float = GRAVITY


_Search = tuple[Mapping[str, float], dict[str, Link]]  # the cost of each point, and the link that leads to it


class NavGraph:
    """A `NavGraph` holds a map's navigation points and the links that a bot can use, and finds paths over them.

    Points are named by their ids. A cost is the distance in uu that a bot could run in about the same time. Bots and
    matches share a graph, so it is read-only, and so is everything that it returns.

    Args:
        points: The navigation points.
        links: The links between them. Those that a bot cannot use are dropped, such as links that need flying,
            swimming, a ladder, the translocator, a smaller body or too high a jump.

    Attributes:
        points: The navigation points, by id.
    """

    def __init__(self, points: Iterable[Point] = (), links: Iterable[Link] = ()) -> None:
        self.points: Mapping[str, Point] = ReadOnlyDict({point.id: point for point in points})
        usable: dict[str, list[Link]] = {name: [] for name in self.points}
        for link in links:
            if self._usable(link):
                usable[link.source].append(link)
        self._links = {name: tuple(links) for name, links in usable.items()}
        self._edges = {
            name: [(link.target, self.cost(link), link) for link in links] for name, links in self._links.items()
        }
        self._weighted = {name: _weighted(point.location) for name, point in self.points.items()}
        self._buckets: dict[tuple[int, int], list[str]] = {}
        for name, (x, y, _) in self._weighted.items():
            self._buckets.setdefault((int(x // _BUCKET), int(y // _BUCKET)), []).append(name)
        self._searches: OrderedDict[str, _Search] = OrderedDict()

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_searches"):  # which is set last
            raise AttributeError(f"cannot set {name}: the navigation graph is read-only, because bots share it")
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return len(self.points)

    def links_from(self, point: str) -> Sequence[Link]:
        """Return the usable links that leave the point with the id `point`. An unknown id has none."""
        return self._links.get(point, ())

    def cost(self, link: Link) -> float:
        """Return about how far a bot could run, in uu, in the time that a `link` takes.

        Jumps, lifts and teleporters cost extra. A very hard jump, or a lift that cannot be called, costs so much that a
        path takes it only as a last resort.
        """
        source, target = self.points[link.source], self.points[link.target]
        if self.teleports(link):
            return _TELEPORT_COST
        length = math.dist(source.location, target.location)
        if target.kind is Kind.LIFT_CENTRE:
            if self.rests_at(link):
                return length + _LIFT_COST
            return length + (_CALL_COST if target.comes_when_called else _LAST_RESORT)
        if source.kind is Kind.TELEPORTER:
            return length + _TELEPORT_COST  # keeps paths from merely passing through one
        if link.needed_jump and source.kind is not Kind.JUMP_PAD:
            downward = target.location[2] <= source.location[2] - _DOWNWARD
            if link.needed_jump[2] >= (_HARD_LAUNCH_DOWNWARD if downward else _HARD_LAUNCH):
                return length + _LAST_RESORT
        return length + _JUMP_COST if link.flags & JUMP or link.needed_jump else length

    def resting_exit(self, centre: str) -> str | None:
        """Return the id of the exit at which a lift rests, or None if all its exits are on other floors.

        Args:
            centre: The id of the lift's centre.
        """
        height = self.points[centre].location[2]
        gaps = ((abs(self.points[out.target].location[2] - height), out.target) for out in self._links[centre])
        gap, nearest = min(gaps, default=(math.inf, None))
        return nearest if gap <= _SAME_STOP else None

    def rests_at(self, link: Link) -> bool:
        """Return whether the lift that a `link` boards rests on the floor from which the link starts."""
        return abs(self.points[link.source].location[2] - self.points[link.target].location[2]) <= _SAME_STOP

    def without(self, dropped: Collection[Link]) -> "NavGraph":
        """Return a new graph that lacks the links in `dropped`, such as those that play has shown to be deadly."""
        kept = (link for links in self._links.values() for link in links if link not in dropped)
        return NavGraph(self.points.values(), kept)

    def count_reachable(self, start: str, avoid: Collection[Link]) -> int:
        """Return how many points can be reached from `start`, itself included, without the links in `avoid`."""
        return len(self._search(start, avoid=avoid)[0])

    def teleports(self, link: Link) -> bool:
        """Return whether a `link` goes through a teleporter."""
        ends = self.points[link.source].kind, self.points[link.target].kind
        return bool(link.flags & SPECIAL) and ends == (Kind.TELEPORTER, Kind.TELEPORTER)

    def nearest(self, location: Vector) -> Point | None:
        """Return the point that is closest to a `location`, as `near` measures it, or None if the graph is empty."""
        found = self.near(location, 1)
        return found[0] if found else None

    def near(self, location: Vector, count: int) -> list[Point]:
        """Return the `count` points that are closest to a `location`, the closest first.

        Distance is measured in a straight line, through any wall. A difference in height counts three times over, so
        that points on the same floor are preferred.
        """
        here = _weighted(location)
        column, row = int(here[0] // _BUCKET), int(here[1] // _BUCKET)
        for reach in (1, 2, 4):
            names: list[str] = []
            for bucket in product(range(column - reach, column + reach + 1), range(row - reach, row + reach + 1)):
                names += self._buckets.get(bucket, ())
            found = self._closest(names, here, count)
            if found and len(found) == count and math.dist(self._weighted[found[-1].id], here) <= reach * _BUCKET:
                return found
        return self._closest(list(self.points), here, count)

    def _closest(self, names: list[str], here: Vector, count: int) -> list[Point]:
        gaps = list(map(math.dist, map(self._weighted.__getitem__, names), repeat(here)))
        return [self.points[names[index]] for index in sorted(range(len(names)), key=gaps.__getitem__)[:count]]

    def distances(self, start: str) -> Mapping[str, float]:
        """Return the cost of the cheapest path to each point that can be reached from `start`, by the point's id."""
        return (self._searches.get(start) or self._keep_search(start))[0]

    def path(self, start: str, goal: str, avoid: Collection[Link] = ()) -> list[Link] | None:
        """Return the links of the cheapest path between two points, in order.

        Args:
            start: The id of the point at which the path starts.
            goal: The id of the point at which it ends.
            avoid: Links that the path must not use.

        Returns:
            The links, which are none if `start` is `goal`; or None if there is no path.
        """
        path = _unwind(self._searches.get(start) or self._keep_search(start), goal)
        if path and avoid and any(link in avoid for link in path):
            return _unwind(self._search(start, goal, avoid), goal)
        return path

    def _usable(self, link: Link) -> bool:
        return (
            link.source in self.points
            and link.target in self.points
            and not (link.flags & UNUSABLE or link.only_translocator or self.points[link.target].lift_jump_exit)
            and (link.radius >= RADIUS and link.half_height >= HALF_HEIGHT)
            and (
                link.needed_jump is None
                or link.needed_jump[2] <= MAX_LAUNCH_SPEED
                or self.points[link.source].kind is Kind.JUMP_PAD
            )
        )

    def _keep_search(self, start: str) -> _Search:
        costs, arrivals = self._search(start)
        search = self._searches[start] = ReadOnlyDict(costs), arrivals
        if len(self._searches) > max(_FEWEST_SEARCHES, _CACHED_POINTS // (len(self.points) + 1)):
            self._searches.popitem(last=False)
        return search

    def _search(self, start: str, goal: str | None = None, avoid: Collection[Link] = ()) -> _Search:
        """Run Dijkstra's search from `start`, stopping early at `goal` if one is given."""
        if start not in self.points:
            return {}, {}
        costs = {start: 0.0}
        arrivals: dict[str, Link] = {}
        queue = [(0.0, start)]
        while queue:
            cost, name = heappop(queue)
            if name == goal:
                break
            if cost > costs[name]:
                continue
            for target, step, link in self._edges[name]:
                total = cost + step
                if total < costs.get(target, math.inf) and not (avoid and link in avoid):
                    costs[target] = total
                    arrivals[target] = link
                    heappush(queue, (total, target))
        return costs, arrivals


def _weighted(location: Vector) -> Vector:
    x, y, z = location
    return x, y, z * _HEIGHT_WEIGHT


def _unwind(search: _Search, goal: str) -> list[Link] | None:
    costs, arrivals = search
    if goal not in costs:
        return None
    path = []
    while goal in arrivals:
        path.append(arrivals[goal])
        goal = path[-1].source
    return path[::-1]
