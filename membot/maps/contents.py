"""This module finds what a map holds and what in it does not work, and writes the report of `membot map`."""

import math
from collections import Counter
from dataclasses import dataclass, field

from arena.world.physics import Physics
from mapdata import Level
from mapdata.body import GRAVITY
from mapdata.catalogue import PICKUPS, PickupKind
from mapdata.graph import Link, NavGraph, Point, Vector
from mapdata.level import Item
from mapdata.space import Cell
from membot.maps.floors import floors
from membot.maps.links import LinkTester
from membot.maps.reach import Pit, Reach
from membot.text import columns, counted, printable

_MOST_LISTED = 12
_HIGHEST_ITEM = 160.0  # a jumping body touches an item up to this far above the floor


@dataclass(frozen=True)
class MapContents:
    """A `MapContents` holds a map and the faults found in it. Printing it gives the report of `membot map`.

    Attributes:
        level: The map itself.
        broken_links: The navigation links that a body cannot follow.
        unreachable_points: The navigation points to which no working links lead from any start.
        unreachable_items: The items that no player can pick up.
        broken_starts: The player starts at which a body does not fit, or dies.
        pits: The floors that a player can get into, and not out of.
        reachable_cells: The cells of the level's `body_space` that a player can reach alive.
    """

    level: Level
    broken_links: tuple[Link, ...]
    unreachable_points: tuple[Point, ...]
    unreachable_items: tuple[Item, ...]
    broken_starts: tuple[Point, ...]
    pits: tuple[Pit, ...]
    reachable_cells: tuple[Cell, ...] = field(repr=False)

    def __str__(self) -> str:
        level, name = self.level, self._short
        lines = [printable(level.name), *columns(_facts(level), "<<")]
        lines += [f"\nNote: {note}." for note in level.notes]
        points = level.graph.points
        faults = {
            "Items that cannot be reached": [
                (name(item.id), PICKUPS[item.key].label, _place(item.location)) for item in self.unreachable_items
            ],
            "Starts that do not work": [(name(start.id), "", _place(start.location)) for start in self.broken_starts],
            "Pits with no way out": [("", f"{pit.area:,.0f} square units", _place(pit.location)) for pit in self.pits],
            "Points that cannot be reached": [(name(p.id), "", _place(p.location)) for p in self.unreachable_points],
            "Links that do not work": [
                (name(link.source), f"to {name(link.target)}", _place(points[link.source].location))
                for link in self.broken_links
            ],
        }
        for title, rows in faults.items():
            if rows:
                lines += [f"\n{title}: {len(rows):,}", *columns(rows[:_MOST_LISTED], "<<<")]
                lines += [f"  and {len(rows) - _MOST_LISTED:,} more"] * (len(rows) > _MOST_LISTED)
        if not any(faults.values()):
            lines.append("\nEvery link works, every item and point can be reached, and no floor is a trap.")
        return "\n".join(lines)

    def _short(self, name: str) -> str:
        return name.removeprefix(f"{self.level.name}.")


def contents_of(level: Level) -> MapContents:
    """Test every link, start, item and floor of a level with a body, and return the findings."""
    graph, tester, physics = level.graph, LinkTester(level), Physics(level)
    works = {link: tester.works(link) for point in graph.points for link in graph.links_from(point)}
    working = NavGraph(graph.points.values(), (link for link in works if works[link]))
    starts = {
        start: bool(physics.spawn(start.location)) and not physics.deadly(start.location) for start in level.starts
    }
    reached: set[str] = set()
    for start in starts:
        if starts[start] and start.id not in reached:
            reached.update(working.distances(start.id))
    reach = Reach(level, (link for link in works if works[link]))
    return MapContents(
        level,
        tuple(link for link in works if not works[link]),
        tuple(point for point in graph.points.values() if point.id not in reached),
        tuple(item for item in level.items if not _can_take(item, physics, reached)),
        tuple(start for start in starts if not starts[start]),
        tuple(reach.pits),
        tuple(reach.cells),
    )


def _can_take(item: Item, physics: Physics, reached: set[str]) -> bool:
    """Return whether an item is in the open, and a body that runs at it from a reachable point near by touches it."""
    graph = physics.level.graph
    floor = physics.floor_under(item.location)
    if floor is None or item.location[2] - floor > _HIGHEST_ITEM:
        return False
    if item.point:
        return item.point in reached
    bodies = (physics.spawn(point.location) for point in graph.near(item.location, 6) if point.id in reached)
    return any(body and physics.reachable(body, item.location) for body in bodies)


def _facts(level: Level) -> list[tuple[str, str]]:
    """Return the rows of the report's first table, each as a title and its text."""
    graph, cells = level.graph, floors(level)
    corners = [(x, y, cell.height(x, y)) for cell in cells for x, y in cell.corners]
    extent = " x ".join(f"{max(values) - min(values):,.0f}" for values in zip(*corners, strict=True))
    lifts = sum(mover.is_lift for mover in level.movers)
    machines = {
        "flag base": len(level.bases),
        "lift": lifts,
        "door": len(level.movers) - lifts,
        "jump pad": len(level.pads),
        "teleporter": len(level.teleporters),
    }
    features = [counted(number, noun) for noun, number in machines.items() if number]
    if deadly := sum((zone.x[1] - zone.x[0]) * (zone.y[1] - zone.y[0]) for zone in level.kill_zones):
        features.append(f"kill zones over {deadly / 1e6:.2f} million square units")
    if level.gravity != GRAVITY:
        features.append(f"gravity {level.gravity:g}, where {GRAVITY:g} is normal")
    links = sum(len(graph.links_from(point)) for point in graph.points)
    facts = [
        ("Floors", f"{extent} units, {math.fsum(cell.area for cell in cells) / 1e6:.1f} million square units"),
        ("Graph", f"{counted(len(graph), 'point')}, {counted(links, 'link')}, {counted(len(level.starts), 'start')}"),
        ("Features", ", ".join(features)),
    ]
    groups: dict[str, Counter[str]] = {"Weapons": Counter(), "Ammunition": Counter(), "Other items": Counter()}
    for item in level.items:
        pickup = PICKUPS[item.key]
        group = {PickupKind.WEAPON: "Weapons", PickupKind.AMMO: "Ammunition"}.get(pickup.kind, "Other items")
        groups[group]["wildcard" if item.wildcard else PICKUPS[pickup.weapon or item.key].label] += 1
    facts += [
        (group, ", ".join(f"{n} {label}" for label, n in sorted(found.items()))) for group, found in groups.items()
    ]
    return [(title, text or "none") for title, text in facts]


def _place(location: Vector) -> str:
    return "at {:.0f}, {:.0f}, {:.0f}".format(*location)
