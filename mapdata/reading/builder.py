"""This module puts starts, items, movers and links into a level's empty space, and names them as the game would."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from mapdata.body import GRAVITY, HALF_HEIGHT, RADIUS, RUN_SPEED, STEP_HEIGHT
from mapdata.catalogue import PICKUPS, PickupKind
from mapdata.graph import DOOR, JUMP, MAX_LAUNCH_SPEED, SPECIAL, WALK, Kind, Link, NavGraph, Point, Vector
from mapdata.level import (
    TEAMS,
    TRIGGER_RADIUS,
    WILDCARD_KEYS,
    Base,
    Item,
    KillZone,
    Level,
    MapError,
    Mover,
    Pad,
    Teleporter,
)
from mapdata.reading.boxes import Range
from mapdata.reading.waypoints import Spot, Waypoints, walk
from mapdata.space import Space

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
_PAD_CLEARANCE = 120.0  # how far a jump pad's throw rises above the higher of its two ends
_HIGHEST_LEDGE = 140.0  # the highest ledge that a double jump reaches in normal gravity
_OUT_OF_REACH = 180.0  # a ledge this high is out of reach even for a body that catches its edge


class Builder:
    """A `Builder` collects the things that stand in a level, and `finish` then links them and returns the `Level`.

    Its methods raise `MapError` for a thing that cannot work. The caller adds the place in the file.

    Args:
        name: The map's name, with which every id begins.
        space: The open air.
        body_space: The space in which a body's feet can be.
        kill_zones: The boxes that kill a body.
        safe_space: The space in which spots lie. It is the body space with the floors of kill zones marked as those of
            movers are, so that no walk crosses them.
        gravity: The downward acceleration, in uu per game second squared.
    """

    def __init__(
        self,
        name: str,
        space: Space,
        body_space: Space,
        kill_zones: Sequence[KillZone] = (),
        safe_space: Space | None = None,
        gravity: float = GRAVITY,
    ) -> None:
        self._name, self._space, self._body_space = name, space, body_space
        self._kill_zones, self._safe_space = tuple(kill_zones), safe_space or body_space
        self._gravity = gravity
        self._counts: Counter[str] = Counter()
        self._spots: dict[Spot, Point] = {}  # linked to their surroundings by walks
        self._apart: list[Point] = []  # points that get only explicit links: on movers and at teleporters' exits
        self._links: list[Link] = []
        self._impossible: list[Link] = []
        self._items: list[Item] = []
        self._movers: list[Mover] = []
        self._pads: list[Pad] = []
        self._teleporters: list[Teleporter] = []
        self._bases: list[Base] = []

    def point(self, spot: Spot, kind: Kind = Kind.PATH, mover: str | None = None) -> Point:
        """Add a navigation point at a spot, and return it."""
        self._spots[spot] = point = Point(self._id(_CLASSES[kind]), _standing(spot.feet), kind, mover)
        return point

    def item(self, spot: Spot, key: str) -> Point:
        """Add the pickup with this key at a spot, and return its navigation point."""
        pickup = PICKUPS[key]
        base = "xWeaponBase" if pickup.kind is PickupKind.WEAPON else _BASES.get(key)
        name = self._id(base) if base else f"{self._id(pickup.pickup_class.partition('.')[2])}id{len(self._items)}"
        return self._item(spot, name, key)

    def wildcard(self, spot: Spot) -> Point:
        """Add a pickup whose kind is drawn anew at each respawn, and return its navigation point."""
        return self._item(spot, self._id("WildcardBase"), WILDCARD_KEYS[0], wildcard=True)

    def base(self, spot: Spot, starts: Sequence[Spot]) -> None:
        """Add the next team's flag base and its starts. Red comes first."""
        name = self._id(f"x{TEAMS[len(self._bases)].title()}FlagBase")
        self._spots[spot] = point = Point(name, _standing(spot.feet))
        self._bases.append(Base(point.location, tuple(self.point(start, Kind.START).id for start in starts)))

    def lift(
        self, x: Range, y: Range, z: Range, *, at_top: bool = False, called: bool = False, centre_above: float = 0.0
    ) -> None:
        """Add a lift with its centre and exits. Add lifts and doors in the order in which `carve` was given them."""
        rest, far = z[::-1] if at_top else z
        name, (mx, my) = self._id("Mover"), (sum(x) / 2, sum(y) / 2)
        location, offset = _standing((mx, my, rest + centre_above)), (0.0, 0.0, HALF_HEIGHT + centre_above)
        centre = Point(self._id("LiftCenter"), location, Kind.LIFT_CENTRE, name, offset)
        exits = {height: self._approaches(x, y, height, ((1, 0), (-1, 0), (0, 1), (0, -1))) for height in z}
        for height, spots in exits.items():
            if not spots:
                raise MapError(f"no floor at height {height:g} adjoins the middle of a side of this lift")
            for spot in spots:
                self._both_ways(self.point(spot, Kind.LIFT_EXIT, name), centre, SPECIAL)
        triggers = tuple(_standing(spot.feet) for spot in exits[far]) if called else ()
        seconds = (z[1] - z[0]) / _LIFT_SPEED
        self._apart.append(centre)
        self._movers.append(
            Mover(name, True, (mx, my, rest), _halves(x, y), far - rest, centre.id, seconds, 1.5, triggers)
        )

    def door(self, x: Range, y: Range, z: Range) -> None:
        """Add a door, with a navigation point in it and one on each side."""
        name, (mx, my) = self._id("Mover"), (sum(x) / 2, sum(y) / 2)
        centre = Point(self._id("Door"), _standing((mx, my, z[0])), Kind.DOOR, name)
        sides = self._approaches(x, y, z[0], ((1, 0), (-1, 0)) if x[1] - x[0] < y[1] - y[0] else ((0, 1), (0, -1)))
        if len(sides) < 2:
            raise MapError(f"a door needs open floor at height {z[0]:g} on both of its broad sides")
        for spot in sides:
            self._both_ways(self.point(spot), centre, WALK | DOOR)
        self._apart.append(centre)
        self._movers.append(Mover(name, False, (mx, my, z[1]), _halves(x, y), z[0] - z[1], centre.id, 0.5, 2.0))

    def jump_pad(self, start: Spot, end: Spot) -> None:
        """Add a jump pad that throws a body from `start` to `end`."""
        (x0, y0, z0), (x1, y1, z1) = start.feet, end.feet
        peak = max(z0, z1) + _PAD_CLEARANCE
        gravity = self._gravity
        rise = math.sqrt(2 * gravity * (peak - z0))
        seconds = rise / gravity + math.sqrt(2 * (peak - z1) / gravity)
        vx, vy = (x1 - x0) / seconds, (y1 - y0) / seconds
        for t in (seconds * i / 40 for i in range(1, 40)):
            at = x0 + vx * t, y0 + vy * t, z0 + rise * t - gravity * t * t / 2
            if self._body_space.cell_at(at) is None:
                raise MapError(f"the throw meets a wall or ceiling near [{at[0]:.0f}, {at[1]:.0f}, {at[2]:.0f}]")
        start.trigger = True
        pad = self.point(start, Kind.JUMP_PAD)
        self._pads.append(Pad(pad.location, (vx, vy, rise)))
        self._links.append(Link(pad.id, self.point(end).id, SPECIAL))

    def teleporter(self, start: Spot, end: Spot) -> None:
        """Add a teleporter from `start` to `end`.

        Its exit lies just under a path point, because Pogamut crashes if a teleporter is the point nearest its goal.
        """
        start.trigger = True
        entry, landing = self.point(start, Kind.TELEPORTER), self.point(end)
        x, y, z = landing.location
        arrival = Point(self._id("Teleporter"), (x, y, z - 1), Kind.TELEPORTER)
        self._apart.append(arrival)
        self._teleporters.append(Teleporter(entry.location, landing.location))
        self._links += [Link(entry.id, arrival.id, SPECIAL), Link(arrival.id, landing.id)]

    def jump(self, start: Spot, end: Spot, *, marked: bool = True) -> None:
        """Add a jump link. If it is not `marked`, it ends at an ordinary point and gives no take-off velocity."""
        needed, scale = _launch(start, end, self._gravity), GRAVITY / self._gravity
        if needed[2] > MAX_LAUNCH_SPEED or end.feet[2] - start.feet[2] > _HIGHEST_LEDGE * scale:
            raise MapError(
                f"too far for a double jump, which gains up to {_HIGHEST_LEDGE * scale:.0f} "
                f"or covers about {600 * scale:.0f}"
            )
        source, target = self.point(start), self.point(end, Kind.JUMP_SPOT if marked else Kind.PATH)
        self._links.append(Link(source.id, target.id, WALK | JUMP, needed if marked else None))

    def impossible_jump(self, start: Spot, end: Spot) -> None:
        """Add a link that is exported like any jump, but leads to a ledge that no jump reaches, as real maps have."""
        needed, scale = _launch(start, end, self._gravity), GRAVITY / self._gravity
        if needed[2] > MAX_LAUNCH_SPEED or end.feet[2] - start.feet[2] < _OUT_OF_REACH * scale:
            raise MapError(
                f"an impossible jump must rise from {_OUT_OF_REACH * scale:.0f} to about {240 * scale:.0f}, "
                f"and cover under {300 * scale:.0f}"
            )
        self._impossible.append(Link(self.point(start).id, self.point(end, Kind.JUMP_SPOT).id, WALK | JUMP, needed))

    def finish(self, complain: Callable[[Spot, str], None]) -> Level:
        """Add path points and links, and return the level.

        `complain` is called with each given spot that a bot cannot use, and with the reason.
        """
        given = list(self._spots)
        for trigger in (spot for spot in given if spot.trigger):
            for spot in given:
                if spot is not trigger and math.dist(spot.feet, trigger.feet) <= TRIGGER_RADIUS + 2 * RADIUS:
                    complain(spot, f"lies within {TRIGGER_RADIUS + 2 * RADIUS:g} of a jump pad or a teleporter's entry")
        spots = Waypoints(self._safe_space, given, self._gravity).spots
        for spot in spots[len(given) :]:
            self.point(spot)
        links = self._links + [
            Link(self._spots[spot].id, self._spots[other].id, flags)
            for spot in spots
            for other, (_, flags) in spot.links.items()
        ]
        points = [*self._spots.values(), *self._apart]
        starts = tuple(point for point in points if point.kind is Kind.START)
        there = NavGraph(points, links + self._impossible).distances(starts[0].id)
        back = NavGraph(points, [Link(link.target, link.source) for link in links]).distances(starts[0].id)
        for spot in given:
            if self._spots[spot].id not in there:
                complain(spot, "cannot be reached from the first start")
            elif self._spots[spot].id not in back:
                complain(spot, "has no way back to the first start")
        graph = NavGraph(
            (point for point in points if point.id in there and point.id in back),
            (replace(link, gravity=self._gravity) for link in links + self._impossible),
        )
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
            self._kill_zones,
            tuple(self._bases),
            gravity=self._gravity,
        )

    def _item(self, spot: Spot, name: str, key: str, *, wildcard: bool = False) -> Point:
        point = self.point(spot, Kind.ITEM)
        x, y, z = point.location
        self._items.append(Item(name, key, (x, y, z - HALF_HEIGHT + _ITEM_HEIGHT), point.id, wildcard))
        return point

    def _id(self, class_name: str) -> str:
        self._counts[class_name] += 1
        return f"{self._name}.{class_name}{self._counts[class_name] - 1}"

    def _both_ways(self, one: Point, other: Point, flags: int) -> None:
        self._links += [Link(one.id, other.id, flags), Link(other.id, one.id, flags)]

    def _approaches(self, x: Range, y: Range, z: float, sides: tuple[tuple[int, int], ...]) -> list[Spot]:
        """Return the spots at height `z` from which a body can walk up to the middle of a side of a mover."""
        (mx, my), (half_x, half_y) = (sum(x) / 2, sum(y) / 2), _halves(x, y)
        spots = []
        for i, j in sides:
            px, py = mx + i * (half_x + _APPROACH), my + j * (half_y + _APPROACH)
            cell = self._safe_space.cell_at((px, py, z), STEP_HEIGHT)
            if cell and cell.mover < 0 and z - (floor := cell.height(px, py)) <= STEP_HEIGHT:
                edge = mx + i * (half_x + RADIUS + 1), my + j * (half_y + RADIUS + 1)
                onto = self._body_space.cell_at((mx + i * (half_x - 1), my + j * (half_y - 1), z), STEP_HEIGHT)
                if onto and walk(cell, (px, py, floor), *edge):
                    spots.append(Spot((px, py, floor), cell))
        return spots


def _launch(start: Spot, end: Spot, gravity: float) -> Vector:
    """Return the slowest take-off velocity that would carry a running body from one spot to another."""
    dx, dy, dz = (b - a for a, b in zip(start.feet, end.feet, strict=True))
    seconds = max(math.hypot(dx, dy) / RUN_SPEED, math.sqrt(2 * max(dz, 1.0) / gravity))
    return dx / seconds, dy / seconds, max(dz / seconds + gravity * seconds / 2, 0.0)


def _standing(feet: Vector) -> Vector:
    return round(feet[0], 2), round(feet[1], 2), round(feet[2] + HALF_HEIGHT, 2)


def _halves(x: Range, y: Range) -> tuple[float, float]:
    return (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
