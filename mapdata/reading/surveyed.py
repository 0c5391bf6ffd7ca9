"""This module reads and writes the file of `membot survey`, which is one JSON object that holds a whole level.

docs/maps.md says how a survey is made.
"""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import msgspec

from mapdata.body import GRAVITY, LEAST_GRAVITY, MOST_GRAVITY
from mapdata.catalogue import PICKUPS
from mapdata.graph import Kind, Link, NavGraph, Point
from mapdata.level import MAX_COORDINATE, TEAMS, Base, Item, KillZone, Level, MapError, Mover, Pad, Teleporter
from mapdata.space import Cell, Space

FORMAT = "membot-survey"
FORMAT_VERSION = 2  # it adds gravity to version 1
MAX_BYTES = 32_000_000

_WIRE_NAME = re.compile(r"[ -z|~\xa0-\xff]{0,200}")  # no braces or line ends
_Index = Annotated[int, msgspec.Meta(ge=0)]
_Coordinate = Annotated[float, msgspec.Meta(ge=-2 * MAX_COORDINATE, le=2 * MAX_COORDINATE)]
_Slope = Annotated[float, msgspec.Meta(ge=-10, le=10)]


class Rectangle(NamedTuple):
    """A `Rectangle` is a cell as plain data. Its floor is at `floor` over (`x0`, `y0`), and rises by two slopes."""

    x0: _Coordinate
    y0: _Coordinate
    x1: _Coordinate
    y1: _Coordinate
    floor: _Coordinate
    slope_x: _Slope
    slope_y: _Slope
    ceiling: _Coordinate
    mover: Annotated[int, msgspec.Meta(ge=-1)]


class Opening(NamedTuple):
    """An `Opening` is a portal from a cell to the one beyond its greater x (axis 0) or its greater y (axis 1)."""

    cell: _Index
    beyond: _Index
    axis: Annotated[int, msgspec.Meta(ge=0, le=1)]
    start: _Coordinate
    end: _Coordinate


class Rectangles(msgspec.Struct):
    """`Rectangles` is a `Space` as plain data."""

    cells: Annotated[list[Rectangle], msgspec.Meta(min_length=1)]
    openings: list[Opening]

    def space(self) -> Space:
        """Build the `Space` that this data describes."""
        cells = [
            Cell([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], (a, b, floor - a * x0 - b * y0), ceiling, mover)
            for x0, y0, x1, y1, floor, a, b, ceiling, mover in self.cells
        ]
        for first, second, axis, start, end in self.openings:
            _, _, x, y, *_ = self.cells[first]
            ends = ((start, y), (end, y)) if axis else ((x, start), (x, end))
            cells[first].open_to(cells[second], 1 + axis, *ends)
            cells[second].open_to(cells[first], (3 + axis) % 4, *ends)
        return Space(cells)


class SurveyedMap(msgspec.Struct, kw_only=True):
    """A `SurveyedMap` is the content of a survey's file.

    A key that is added later, here or in the level's own classes, needs a default so that older files still open.
    """

    format: str = FORMAT
    version: int = FORMAT_VERSION
    name: str
    notes: tuple[str, ...] = ()
    gravity: Annotated[float, msgspec.Meta(ge=LEAST_GRAVITY, le=MOST_GRAVITY)] = GRAVITY
    points: list[Point]
    links: list[Link]
    items: tuple[Item, ...]
    movers: tuple[Mover, ...] = ()
    pads: tuple[Pad, ...] = ()
    teleporters: tuple[Teleporter, ...] = ()
    kill_zones: tuple[KillZone, ...] = ()
    bases: tuple[Base, ...] = ()
    air: Rectangles
    bodies: Rectangles

    def level(self) -> Level:
        """Build the `Level` that this data describes."""
        return Level(
            self.name,
            NavGraph(self.points, self.links),
            tuple(point for point in self.points if point.kind is Kind.START),
            self.items,
            self.air.space(),
            self.bodies.space(),
            movers=self.movers,
            pads=self.pads,
            teleporters=self.teleporters,
            kill_zones=self.kill_zones,
            bases=self.bases,
            notes=self.notes,
            gravity=self.gravity,
        )

    def encode(self) -> bytes:
        """Return the bytes of the survey's file."""
        return msgspec.json.encode(self) + b"\n"


class _Header(msgspec.Struct):
    version: int


def is_surveyed(data: bytes) -> bool:
    """Return whether a file is a survey. This is told from its content, since the file may have any name."""
    return re.search(rf'"format"\s*:\s*"{FORMAT}"', _text(data)) is not None


def read_surveyed(data: bytes) -> Level:
    """Return the level in a survey's file, or raise `MapError` if the file is damaged or of a newer version."""
    text = _text(data)
    try:
        if (version := msgspec.json.decode(text, type=_Header).version) not in range(1, FORMAT_VERSION + 1):
            raise MapError(f"it has version {version} and this release reads up to {FORMAT_VERSION}; upgrade MemBot")
        surveyed = msgspec.json.decode(text, type=SurveyedMap)
        fault = next(faults(surveyed), None)
    except (msgspec.DecodeError, RecursionError) as error:
        fault = str(error)
    if fault:
        raise MapError(f"this surveyed map is damaged ({fault}); use another copy, or survey it again")
    return surveyed.level()


def faults(surveyed: SurveyedMap) -> Iterator[str]:
    """Yield a description of each flaw in a survey that its types cannot rule out, and that would break the arena."""
    points = {point.id for point in surveyed.points}
    starts = {point.id for point in surveyed.points if point.kind is Kind.START}
    if not starts:
        yield "it has no player start"
    bases = surveyed.bases
    if bases and not (len(bases) == len(TEAMS) and all(base.starts and starts >= set(base.starts) for base in bases)):
        yield "each of the two teams needs a base and a start"
    things = surveyed.points, surveyed.links, surveyed.items, surveyed.movers, surveyed.pads, surveyed.teleporters
    for value in _leaves(msgspec.to_builtins([surveyed.name, bases, *things])):
        if isinstance(value, str) and not _WIRE_NAME.fullmatch(value):
            yield f"the protocol cannot carry the name {value[:40]!r}"
        elif isinstance(value, float) and abs(value) > MAX_COORDINATE:
            yield f"{value:g} is outside the game's world"
    if not all(note.isprintable() for note in surveyed.notes):
        yield "a note has control characters"
    yield from (f"no item is called {item.key!r}" for item in surveyed.items if item.key not in PICKUPS)
    for mover in surveyed.movers:
        if mover.point not in points or mover.move_time <= 0:
            yield f"{mover.id} needs a point and a move time"
    for space in surveyed.air, surveyed.bodies:
        if any(min(c.x1 - c.x0, c.y1 - c.y0) < 1 or c.mover >= len(surveyed.movers) for c in space.cells):
            yield "a cell is empty, or names a lift or door that is missing"
        if any(max(opening.cell, opening.beyond) >= len(space.cells) for opening in space.openings):
            yield "an opening names a cell that is missing"


def _text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value
