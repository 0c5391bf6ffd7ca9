"""Furnishes a level's empty space, and names everything as the game would."""

import math
from collections import Counter
from collections.abc import Callable

from mapdata.body import GRAVITY, HALF_HEIGHT, RADIUS, RUN_SPEED, STEP_HEIGHT
from mapdata.catalogue import PICKUPS, PickupKind
from mapdata.graph import DOOR, JUMP, MAX_LAUNCH_SPEED, SPECIAL, WALK, Kind, Link, NavGraph, Point, Vector
from mapdata.level import TRIGGER_RADIUS, Item, Level, MapError, Mover, Pad, Teleporter
from mapdata.reading.waypoints import Spot, Waypoints, walk
from mapdata.space import Space

Range = tuple[float, float]

_CLASSES = {
    Kind.PATH: "PathNode",
    Kind.START: "PlayerStart",
    Kind.ITEM: "InventorySpot",
    Kind.LIFT_CENTRE: "LiftCenter",
    Kind.LIFT_EXIT: "LiftExit",
    Kind.JUMP_PAD: "UTJumpPad",
    Kind.JUMP_SPOT: "JumpSpot",
    Kind.TELEPORTER: "Teleporter",
    Kind.DOOR: "Door",
}
# The server names these pickups after the base that they stand on.
_BASES = {
    "health_pack": "HealthCharger",
    "health_keg": "SuperHealthCharger",
    "shield": "ShieldCharger",
    "super_shield": "SuperShieldCharger",
    "udamage": "UDamageCharger",
}
_ITEM_HEIGHT = 32.0
_APPROACH = 110.0  # from the edge of a lift or door to the point in front of it
_LIFT_SPEED = 320.0
_PAD_CLEARANCE = 120.0  # of a throw's peak over its higher end
_HIGHEST_LEDGE = 140.0  # that a double jump gets on to


class Builder:
    """Methods raise MapError, without saying where in a file, when something cannot work."""

    def __init__(self, name: str, space: Space, body_space: Space) -> None:
        self._name, self._space, self._body_space = name, space, body_space
        self._counts: Counter[str] = Counter()
        self._spots: dict[Spot, Point] = {}  # linked to their surroundings by walks
        self._on_movers: list[Point] = []  # linked only to the points in front of them
        self._links: list[Link] = []
        self._items: list[Item] = []
        self._movers: list[Mover] = []
        self._pads: list[Pad] = []
        self._teleporters: list[Teleporter] = []

    def point(self, spot: Spot, kind: Kind = Kind.PATH, mover: str | None = None) -> Point:
        self._spots[spot] = point = Point(self._id(_CLASSES[kind]), _standing(spot.feet), kind, mover)
        return point

    def item(self, spot: Spot, key: str) -> Point:
        pickup, point = PICKUPS[key], self.point(spot, Kind.ITEM)
        base = "xWeaponBase" if pickup.kind is PickupKind.WEAPON else _BASES.get(key)
        name = self._id(base) if base else f"{self._id(pickup.pickup_class.partition('.')[2])}id{len(self._items)}"
        x, y, z = point.location
        self._items.append(Item(name, key, (x, y, z - HALF_HEIGHT + _ITEM_HEIGHT), point.id))
        return point

    def lift(self, x: Range, y: Range, z: Range) -> None:
        """Call `lift` and `door` in the order in which their boxes were carved."""
        name, base = self._id("Mover"), (sum(x) / 2, sum(y) / 2, z[0])
        centre = Point(self._id("LiftCenter"), _standing(base), Kind.LIFT_CENTRE, name, (0.0, 0.0, HALF_HEIGHT))
        for height in z:
            exits = self._approaches(x, y, height, ((1, 0), (-1, 0), (0, 1), (0, -1)))
            if not exits:
                raise MapError(f"no floor at height {height:g} adjoins the middle of a side of this lift")
            for spot in exits:
                self._both_ways(self.point(spot, Kind.LIFT_EXIT, name), centre, SPECIAL)
        travel = z[1] - z[0]
        self._on_movers.append(centre)
        self._movers.append(Mover(name, True, base, _halves(x, y), travel, centre.id, travel / _LIFT_SPEED, 1.5))

    def door(self, x: Range, y: Range, z: Range) -> None:
        name, (mx, my) = self._id("Mover"), (sum(x) / 2, sum(y) / 2)
        centre = Point(self._id("Door"), _standing((mx, my, z[0])), Kind.DOOR, name)
        sides = self._approaches(x, y, z[0], ((1, 0), (-1, 0)) if x[1] - x[0] < y[1] - y[0] else ((0, 1), (0, -1)))
        if len(sides) < 2:
            raise MapError(f"a door needs open floor at height {z[0]:g} on both of its broad sides")
        for spot in sides:
            self._both_ways(self.point(spot), centre, WALK | DOOR)
        self._on_movers.append(centre)
        self._movers.append(Mover(name, False, (mx, my, z[1]), _halves(x, y), z[0] - z[1], centre.id, 0.5, 2.0))

    def jump_pad(self, start: Spot, end: Spot) -> None:
        (x0, y0, z0), (x1, y1, z1) = start.feet, end.feet
        peak = max(z0, z1) + _PAD_CLEARANCE
        rise = math.sqrt(2 * GRAVITY * (peak - z0))
        seconds = rise / GRAVITY + math.sqrt(2 * (peak - z1) / GRAVITY)
        vx, vy = (x1 - x0) / seconds, (y1 - y0) / seconds
        for t in (seconds * i / 40 for i in range(1, 40)):
            at = x0 + vx * t, y0 + vy * t, z0 + rise * t - GRAVITY * t * t / 2
            if self._body_space.cell_at(at) is None:
                raise MapError(f"the throw meets a wall or ceiling near [{at[0]:.0f}, {at[1]:.0f}, {at[2]:.0f}]")
        start.trigger = True
        pad = self.point(start, Kind.JUMP_PAD)
        self._pads.append(Pad(pad.location, (vx, vy, rise)))
        self._links.append(Link(pad.id, self.point(end).id, SPECIAL))

    def teleporter(self, start: Spot, end: Spot) -> None:
        start.trigger = True
        entry, arrival = self.point(start, Kind.TELEPORTER), self.point(end, Kind.TELEPORTER)
        self._teleporters.append(Teleporter(entry.location, arrival.location))
        self._links.append(Link(entry.id, arrival.id, SPECIAL))

    def jump(self, start: Spot, end: Spot) -> None:
        """A link to a jump spot, with the gentlest launch that would carry a running body there."""
        dx, dy, dz = (b - a for a, b in zip(start.feet, end.feet, strict=True))
        seconds = max(math.hypot(dx, dy) / RUN_SPEED, math.sqrt(2 * max(dz, 1.0) / GRAVITY))
        rise = dz / seconds + GRAVITY * seconds / 2
        if rise > MAX_LAUNCH_SPEED or dz > _HIGHEST_LEDGE:
            raise MapError(f"too far for a double jump, which gains up to {_HIGHEST_LEDGE:g} or covers about 600")
        needed = dx / seconds, dy / seconds, max(rise, 0.0)
        self._links.append(Link(self.point(start).id, self.point(end, Kind.JUMP_SPOT).id, WALK | JUMP, needed))

    def finish(self, complain: Callable[[Spot, str], None]) -> Level:
        """Add path points and links. `complain` hears of each given spot that is of no use to a bot."""
        given = list(self._spots)
        for trigger in (spot for spot in given if spot.trigger):
            for spot in given:
                if spot is not trigger and math.dist(spot.feet, trigger.feet) <= TRIGGER_RADIUS + 2 * RADIUS:
                    complain(spot, f"lies within {TRIGGER_RADIUS + 2 * RADIUS:g} of a jump pad or a teleporter's entry")
        spots = Waypoints(self._body_space, given).spots
        for spot in spots[len(given) :]:
            self.point(spot)
        links = self._links + [
            Link(self._spots[spot].id, self._spots[other].id, flags)
            for spot in spots
            for other, (_, flags) in spot.links.items()
        ]
        points = [*self._spots.values(), *self._on_movers]
        starts = tuple(point for point in points if point.kind is Kind.START)
        there = NavGraph(points, links).distances(starts[0].id)
        back = NavGraph(points, [Link(link.target, link.source) for link in links]).distances(starts[0].id)
        for spot in given:
            if self._spots[spot].id not in there:
                complain(spot, "cannot be reached from the first start")
            elif self._spots[spot].id not in back:
                complain(spot, "has no way back to the first start")
        graph = NavGraph((point for point in points if point.id in there and point.id in back), links)
        return Level(
            self._name,
            graph,
            tuple(start for start in starts if start.id in graph.points),
            tuple(item for item in self._items if item.point in graph.points),
            self._space,
            self._body_space,
            tuple(self._movers),
            tuple(self._pads),
            tuple(self._teleporters),
        )

    def _id(self, class_name: str) -> str:
        self._counts[class_name] += 1
        return f"{self._name}.{class_name}{self._counts[class_name] - 1}"

    def _both_ways(self, one: Point, other: Point, flags: int) -> None:
        self._links += [Link(one.id, other.id, flags), Link(other.id, one.id, flags)]

    def _approaches(self, x: Range, y: Range, z: float, sides: tuple[tuple[int, int], ...]) -> list[Spot]:
        """The spots at height `z` from which a body can walk up to the middle of a side of a mover."""
        (mx, my), (half_x, half_y) = (sum(x) / 2, sum(y) / 2), _halves(x, y)
        spots = []
        for i, j in sides:
            px, py = mx + i * (half_x + _APPROACH), my + j * (half_y + _APPROACH)
            cell = self._body_space.cell_at((px, py, z), STEP_HEIGHT)
            if cell and cell.mover < 0 and z - (floor := cell.height(px, py)) <= STEP_HEIGHT:
                edge = mx + i * (half_x + RADIUS + 1), my + j * (half_y + RADIUS + 1)
                onto = self._body_space.cell_at((mx + i * (half_x - 1), my + j * (half_y - 1), z), STEP_HEIGHT)
                if onto and walk(cell, (px, py, floor), *edge):
                    spots.append(Spot((px, py, floor), cell))
        return spots


def _standing(feet: Vector) -> Vector:
    return round(feet[0], 2), round(feet[1], 2), round(feet[2] + HALF_HEIGHT, 2)


def _halves(x: Range, y: Range) -> tuple[float, float]:
    return (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
