"""This module places path points in open space and links them, as a map's author and the game's editor would."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count, pairwise

from mapdata.body import GRAVITY, RADIUS, RUN_SPEED, STEP_HEIGHT
from mapdata.graph import JUMP, WALK, Vector
from mapdata.level import TRIGGER_RADIUS
from mapdata.space import Cell, Space, step_across

_SPACING = 300.0  # the usual distance between path points
_MOST_SPACED_POINTS = 4000  # on a very large map the spacing grows, so that there are no more points than this
_CLEARANCE = 30.0  # kept from walls and ledges where that is possible
_DETOUR = 1.1  # no link is made where two others do nearly as well
_HIGHEST_DROP = 700.0  # well short of a fall that hurts, in normal gravity
# With more given spots than this in one bucket or cell, quicker methods keep the work from growing with the square of
# their number.
_CROWD = 40


@dataclass(eq=False)
class Spot:
    """A `Spot` is a place for a navigation point. `feet` is on the floor of `cell`."""

    feet: Vector
    cell: Cell
    trigger: bool = False  # a body that comes near is thrown or teleported, so no walk starts or passes here
    links: dict["Spot", tuple[float, int]] = field(default_factory=dict)  # length and flags


_Steps = dict[Spot, list[tuple[Spot, float]]]


def walk(cell: Cell, start: Vector, x: float, y: float, gravity: float | None = None) -> tuple[Cell, bool] | None:
    """Return the cell in which a straight run to (`x`, `y`) ends and whether it dropped, or None if it is blocked.

    Lifts and doors block it, because the links through those are made explicitly. So do ledges, unless `gravity` is
    given.
    """
    x0, y0, _ = start
    dx, dy, dropped = x - x0, y - y0, False
    visited = set()
    while cell not in visited:
        visited.add(cell)
        share, side = cell.exit(x0, y0, dx, dy)
        if side is None:
            return cell, dropped
        px, py = x0 + dx * share, y0 + dy * share
        feet = cell.height(px, py)
        beyond = step_across(side, px, py, feet, STEP_HEIGHT)
        if beyond is None or beyond.mover >= 0:
            return None
        if (fall := feet - beyond.height(px, py)) > STEP_HEIGHT:
            if gravity is None or dropped or fall * gravity > _HIGHEST_DROP * GRAVITY:
                return None
            if math.hypot(x - px, y - py) < 0.8 * RUN_SPEED * math.sqrt(2 * fall / gravity):
                return None  # the body would fly past
            dropped = True
        cell = beyond
    return None


def has_clearance(cell: Cell, feet: Vector) -> bool:
    """Return whether a body can walk a short way from this place in each diagonal direction."""
    x, y, _ = feet
    reach = 1.5 * _CLEARANCE
    return all(walk(cell, feet, x + i * reach, y + j * reach) for i, j in ((1, 1), (1, -1), (-1, 1), (-1, -1)))


class Waypoints:
    """`Waypoints` adds path points to the given spots until the whole floor is covered, and links them all.

    The result is in `spots`, which begins with the given ones. Each cell gets a guard, which is a point that can be
    reached by walking from the cell's middle. The guards of neighbouring cells are then made to connect.
    """

    def __init__(self, space: Space, given: list[Spot], gravity: float) -> None:
        self.spots: list[Spot] = []
        self._gravity = gravity
        self._cells = sorted((cell for cell in space.cells if cell.mover < 0), key=lambda cell: -cell.area)
        self._spacing = max(_SPACING, math.sqrt(sum(cell.area for cell in self._cells) / _MOST_SPACED_POINTS))
        self._reach = 3 * self._spacing  # the longest link
        self._buckets: dict[tuple[float, float], list[Spot]] = {}
        self._triggers = [spot.feet for spot in given if spot.trigger]
        crowded_out = self._add_given(given)
        self._spread()
        guards = {cell: guard for cell in self._cells if (guard := self._guard(cell))}
        linked = [spot for spot in self.spots if spot not in crowded_out]
        self._link([(spot, other) for spot in linked for other in self._around(spot.feet, self._reach)])
        for spot in (spot for spot in given if spot in crowded_out):
            for other in self._around(spot.feet, self._spacing)[:4]:
                if self._walkable_both_ways(spot, other):
                    spot.links[other] = other.links[spot] = math.dist(spot.feet, other.feet), WALK
        for chain in self._chains([spot for spot in given if spot not in crowded_out], guards):
            self._add_missing_links(chain)

    def _add_given(self, given: list[Spot]) -> set[Spot]:
        """Add the given spots, and return those in a crowd that are a short walk from another spot.

        The returned spots will be linked only to their nearest neighbours.
        """
        counts = Counter(self._bucket(spot.feet) for spot in given)
        crowded_out = set()
        for spot in given:
            near = self._around(spot.feet, self._spacing / 2) if counts[self._bucket(spot.feet)] > _CROWD else []
            if any(self._walkable_both_ways(spot, other) for other in near[:4]):
                self.spots.append(spot)
                crowded_out.add(spot)
            else:
                self._add(spot)
        return crowded_out

    def _add(self, spot: Spot) -> None:
        self.spots.append(spot)
        self._buckets.setdefault(self._bucket(spot.feet), []).append(spot)

    def _bucket(self, feet: Vector) -> tuple[float, float]:
        return feet[0] // self._reach, feet[1] // self._reach

    def _around(self, feet: Vector, radius: float) -> list[Spot]:
        """Return the spots within a radius, the nearest first."""
        column, row = self._bucket(feet)
        found = [
            spot
            for i in (-1, 0, 1)
            for j in (-1, 0, 1)
            for spot in self._buckets.get((column + i, row + j), ())
            if math.dist(feet, spot.feet) < radius
        ]
        return sorted(found, key=lambda spot: math.dist(feet, spot.feet))

    def _spread(self) -> None:
        for cell in self._cells:
            xs, ys = zip(*cell.corners, strict=True)
            lattice = [
                (x, y, cell.height(x, y))
                for x in _divide(min(xs), max(xs), self._spacing / 2)
                for y in _divide(min(ys), max(ys), self._spacing / 2)
                if all(nx * x + ny * y < offset - 1 for nx, ny, offset, _ in cell.sides)
            ]
            for feet in [cell.centre, *lattice]:
                spot = Spot(feet, cell)
                if (
                    not self._nearest_walkable(spot, self._spacing)
                    and self._safe(spot, spot)
                    and has_clearance(cell, feet)
                ):
                    self._add(spot)

    def _nearest_walkable(self, spot: Spot, radius: float) -> Spot | None:
        """Return the nearest point within a radius to which a body can walk from a spot, if any."""
        return next((s for s in self._around(spot.feet, radius) if not s.trigger and self._walkable(spot, s)), None)

    def _guard(self, cell: Cell) -> Spot | None:
        """Return a point to which a body can walk from the middle of the cell, adding one if need be."""
        spot = Spot(cell.centre, cell)
        guard = self._nearest_walkable(spot, self._reach)
        if guard is None and self._safe(spot, spot):
            self._add(guard := spot)
        return guard

    def _safe(self, start: Spot, end: Spot) -> bool:
        """Return whether a run stays clear of every jump pad and teleporter but the one at which it ends."""
        return all(
            trigger is end.feet or _distance_to_line(trigger, start.feet, end.feet) > TRIGGER_RADIUS + 2 * RADIUS
            for trigger in self._triggers
        )

    def _walkable(self, start: Spot, end: Spot) -> bool:
        found = walk(start.cell, start.feet, *end.feet[:2])
        return found is not None and _holds(found[0], end) and self._safe(start, end)

    def _walkable_both_ways(self, one: Spot, other: Spot) -> bool:
        return not (one.trigger or other.trigger) and self._walkable(one, other) and self._walkable(other, one)

    def _link(self, pairs: list[tuple[Spot, Spot]]) -> None:
        """Link those pairs that have room to spare on both sides, shortest first."""
        for start, end in sorted(pairs, key=lambda pair: math.dist(pair[0].feet, pair[1].feet)):
            length = math.dist(start.feet, end.feet)
            if start is end or start.trigger or end in start.links:
                continue
            if any(
                end in via.links and leg + via.links[end][0] < _DETOUR * length for via, (leg, _) in start.links.items()
            ):
                continue
            found = walk(start.cell, start.feet, *end.feet[:2], self._gravity)
            if found and _holds(found[0], end) and self._safe(start, end):
                dropped = found[1]
                if _is_wide(start, end, self._gravity if dropped else None):
                    start.links[end] = length, (WALK | JUMP if dropped else WALK)

    def _chains(self, given: list[Spot], guards: dict[Cell, Spot]) -> Iterator[list[Spot]]:
        """Yield the walks that the links should offer: between guards through each portal, and to each given spot."""
        for cell, guard in guards.items():
            for nx, ny, offset, portals in cell.sides:
                for low, high, other in portals:
                    if other in guards and guards[other] is not guard:
                        inside, along = offset - 0.5, (low + high) / 2
                        x, y = nx * inside - ny * along, ny * inside + nx * along
                        door = Spot((x, y, cell.height(x, y)), cell)
                        yield [guard, Spot(cell.centre, cell), door, Spot(other.centre, other), guards[other]]
        counts = Counter(spot.cell for spot in given)
        known = {cell: self._costs(guard) for cell, guard in guards.items() if counts[cell] > _CROWD}
        for spot in given:
            if spot.cell in guards:
                chain = [guards[spot.cell], Spot(spot.cell.centre, spot.cell), spot]
                there, back = known.get(spot.cell, ({}, {}))
                if there.get(spot, math.inf) >= _allowance(chain):
                    yield chain
                if not spot.trigger and back.get(spot, math.inf) >= _allowance(chain):
                    yield [spot, Spot(spot.cell.centre, spot.cell), guards[spot.cell]]

    def _costs(self, guard: Spot) -> tuple[dict[Spot, float], dict[Spot, float]]:
        """Return the length of the shortest path from a guard to each spot, and from each spot back.

        This takes two searches in all, and not two for each spot.
        """
        onward: _Steps = defaultdict(list)
        backward: _Steps = defaultdict(list)
        for spot in self.spots:
            for other, (length, _) in spot.links.items():
                onward[spot].append((other, length))
                backward[other].append((spot, length))
        return _shortest(guard, onward), _shortest(guard, backward)

    def _add_missing_links(self, chain: list[Spot]) -> None:
        """If the links offer no path that is nearly as short as a walk, add as few of its points as will do."""
        if _connected(chain[0], chain[-1], _allowance(chain)):
            return
        kept = [0]
        while kept[-1] < len(chain) - 1:
            onward = [i for i in range(kept[-1] + 1, len(chain)) if self._walkable(chain[kept[-1]], chain[i])]
            if not onward:
                return  # a wall or a ledge
            kept.append(onward[-1])
        spots = [chain[i] for i in kept]
        for start, end in pairwise(spots):
            start.links[end] = math.dist(start.feet, end.feet), WALK
            if not end.trigger and self._walkable(end, start):
                end.links[start] = start.links[end]
        for spot in spots[1:-1]:
            others = self._around(spot.feet, self._reach)
            self._add(spot)
            self._link([pair for other in others for pair in ((spot, other), (other, spot))])


def _divide(low: float, high: float, step: float) -> list[float]:
    parts = max(1, round((high - low) / step))
    return [low + (high - low) * (i + 0.5) / parts for i in range(parts)]


def _holds(cell: Cell, spot: Spot) -> bool:
    """Return whether a walk that ended in `cell` is on the spot's floor."""
    return abs(cell.height(*spot.feet[:2]) - spot.feet[2]) <= STEP_HEIGHT


def _is_wide(start: Spot, end: Spot, gravity: float | None) -> bool:
    """Return whether a body that strays to either side halfway still arrives. A run that drops needs `gravity`."""
    (x0, y0, _), (x1, y1, _) = start.feet, end.feet
    scale = min(0.2, _CLEARANCE / (math.hypot(x1 - x0, y1 - y0) or 1.0))
    for side in (scale, -scale):
        if gravity:  # the landing needs the whole run, so stray at its end
            if not walk(start.cell, start.feet, x1 - (y1 - y0) * side, y1 + (x1 - x0) * side, gravity):
                return False
            continue
        x, y = (x0 + x1) / 2 - (y1 - y0) * side, (y0 + y1) / 2 + (x1 - x0) * side
        halfway = walk(start.cell, start.feet, x, y)
        if not (halfway and walk(halfway[0], (x, y, 0.0), x1, y1)):
            return False
    return True


def _allowance(chain: list[Spot]) -> float:
    """Return how long a path over the links may be, and still count as nearly as short as this walk."""
    return 1.3 * sum(math.dist(a.feet, b.feet) for a, b in pairwise(chain)) + 100


def _shortest(start: Spot, steps: _Steps) -> dict[Spot, float]:
    """Return the length of the shortest path from `start` to each spot, by Dijkstra's search."""
    costs: dict[Spot, float] = {}
    order = count()
    queue = [(0.0, next(order), start)]
    while queue:
        cost, _, spot = heappop(queue)
        if spot not in costs:
            costs[spot] = cost
            for other, length in steps[spot]:
                heappush(queue, (cost + length, next(order), other))
    return costs


def _connected(start: Spot, end: Spot, within: float) -> bool:
    """Return whether some path from `start` to `end` is shorter than `within`, by A* search."""
    costs = {start: 0.0}
    queue = [(0.0, 0, start)]
    pushed = 0
    while queue:
        spot = heappop(queue)[2]
        if spot is end:
            return True
        for other, (length, _) in spot.links.items():
            cost = costs[spot] + length
            if cost < costs.get(other, within) and (guess := cost + math.dist(other.feet, end.feet)) < within:
                costs[other] = cost
                pushed += 1
                heappush(queue, (guess, pushed, other))
    return False


def _distance_to_line(point: Vector, start: Vector, end: Vector) -> float:
    (px, py, pz), (x, y, z) = point, start
    dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
    share = ((px - x) * dx + (py - y) * dy + (pz - z) * dz) / (dx * dx + dy * dy + dz * dz or 1.0)
    share = min(1.0, max(0.0, share))
    return math.dist(point, (x + dx * share, y + dy * share, z + dz * share))
