"""This module reads a map's YAML file. docs/maps.md introduces the format, and examples/terrace.yaml has every key."""

import math
import re
from collections.abc import Callable, Collection

from mapdata.body import GRAVITY, LEAST_GRAVITY, MOST_GRAVITY, RADIUS, STEP_HEIGHT
from mapdata.catalogue import PICKUPS
from mapdata.graph import Kind
from mapdata.level import TEAMS, KillZone, Level, MapError
from mapdata.reading.boxes import Box, Range, carve
from mapdata.reading.builder import Builder
from mapdata.reading.waypoints import Spot
from mapdata.space import Space
from mapdata.yaml_nodes import Value

FORMAT_VERSION = 3  # each version only adds keys to the one before

_REQUIRED = ("version", "rooms")
_OPTIONAL = (
    "name",
    "gravity",
    "starts",
    "teams",
    "blocks",
    "ramps",
    "lifts",
    "doors",
    "kill_zones",
    "items",
    "wildcards",
    "jump_pads",
    "teleporters",
    "jumps",
    "points",
)
_LIFT_KEYS = ("rests", "called", "centre_above")
_HIGHEST_CENTRE = 88
_NEAREST_BASES = 200  # so that no body touches both flags
_SLOPES = {"+x": (0, 1), "-x": (0, -1), "+y": (1, 1), "-y": (1, -1)}  # axis and direction


def read_yaml_map(data: bytes, default_name: str) -> Level:
    """Return the level in the bytes of a YAML file, or raise a `MapError` that names the line at fault."""
    document = Value.parse(data)
    version = document.fields((), None).get("version")
    if version and not re.fullmatch(r"[0-9]{1,5}(\.[0-9]*)?", version.text()):
        raise version.error(f"must be the number of the format; write `version: {FORMAT_VERSION}`")
    # Checked first, as a newer format may have other keys.
    if version and version.number() not in range(1, FORMAT_VERSION + 1):
        raise version.error(f"this release reads versions 1 to {FORMAT_VERSION}; upgrade MemBot to read a newer map")
    fields = document.fields(_REQUIRED, _OPTIONAL)
    required = _REQUIRED if "teams" in fields else (*_REQUIRED, "starts")
    document.fields(required, _OPTIONAL)

    def entries(key: str) -> list[Value]:
        found = fields[key].entries() if key in fields else []
        if not found and key in required:
            raise fields[key].error("needs at least one entry")
        return found

    name = fields["name"].text() if "name" in fields else default_name
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise fields["name"].error("use up to 64 letters, digits, - and _, as in DM-MyMap")

    def boxes(key: str, other_keys: Collection[str] = ()) -> list[Box]:
        return [Box.level(*_ranges(entry.fields("xyz", other_keys))) for entry in entries(key)]

    rooms, solids = boxes("rooms"), boxes("blocks") + _ramps(entries("ramps"))
    movers, deadly = boxes("lifts", _LIFT_KEYS) + boxes("doors"), boxes("kill_zones")
    space, body_space = carve(rooms, solids, movers)
    safe_space = carve(rooms, solids, movers + deadly)[1] if deadly else body_space  # no walk crosses a mover
    kill_zones = [KillZone(box.x, box.y, (box.bottom, box.top[2])) for box in deadly]
    builder = Builder(name, space, body_space, kill_zones, safe_space, _gravity(fields))
    for entry in entries("lifts"):
        _lift(builder, entry)
    for entry in entries("doors"):
        with entry.blamed():
            builder.door(*_ranges(entry.fields("xyz")))

    written_at: dict[Spot, Value] = {}

    def place(value: Value) -> Spot:
        spot = _spot(value, safe_space)
        written_at[spot] = value
        return spot

    for entry in entries("starts"):
        builder.point(place(entry), Kind.START)
    if "teams" in fields:
        _bases(builder, fields["teams"], place)
    for key, places in (fields["items"].fields((), PICKUPS) if "items" in fields else {}).items():
        for entry in places.entries():
            builder.item(place(entry), key)
    for entry in entries("wildcards"):
        builder.wildcard(place(entry))
    for entry in entries("points"):
        builder.point(place(entry))
    for key, link in (("jump_pads", builder.jump_pad), ("teleporters", builder.teleporter)):
        for entry in entries(key):
            ends = entry.fields(("from", "to"))
            start, end = place(ends["from"]), place(ends["to"])
            with entry.blamed():
                link(start, end)
    for entry in entries("jumps"):
        ends = entry.fields(("from", "to"), ("fault",))
        start, end, fault = place(ends["from"]), place(ends["to"]), _choice(ends, "fault", ("unmarked", "impossible"))
        with entry.blamed():
            if fault == "impossible":
                builder.impossible_jump(start, end)
            else:
                builder.jump(start, end, marked=fault is None)

    def complain(spot: Spot, problem: str) -> None:
        if spot in written_at:
            raise written_at[spot].error(f"this place {problem}")

    return builder.finish(complain)


def _gravity(fields: dict[str, Value]) -> float:
    """Return the map's gravity. The game's editor writes it as a negative figure, so either sign means downward."""
    gravity = abs(fields["gravity"].number()) if "gravity" in fields else GRAVITY
    if not LEAST_GRAVITY <= gravity <= MOST_GRAVITY:
        raise fields["gravity"].error(
            f"must be from {LEAST_GRAVITY:g} to {MOST_GRAVITY:g} units a second squared; the game's is {GRAVITY:g}"
        )
    return gravity


def _choice(fields: dict[str, Value], key: str, words: Collection[str]) -> str | None:
    """Return which of `words` a key holds, or None if the key is absent."""
    if key not in fields:
        return None
    if (word := fields[key].text().lower()) not in words:
        raise fields[key].error(f"use one of {', '.join(words)}")
    return word


def _bases(builder: Builder, value: Value, place: Callable[[Value], Spot]) -> None:
    teams = [value.fields(TEAMS)[name].fields(("base", "starts")) for name in TEAMS]
    spots = [place(team["base"]) for team in teams]
    if math.dist(*(spot.feet for spot in spots)) < _NEAREST_BASES:
        raise teams[1]["base"].error(f"the two bases must be at least {_NEAREST_BASES} apart")
    for team, spot in zip(teams, spots, strict=True):
        if not (starts := team["starts"].entries()):
            raise team["starts"].error("needs at least one entry")
        builder.base(spot, [place(start) for start in starts])


def _lift(builder: Builder, entry: Value) -> None:
    fields = entry.fields("xyz", _LIFT_KEYS)
    at_top = _choice(fields, "rests", ("bottom", "top")) == "top"
    called = _choice(fields, "called", ("true", "false", "yes", "no")) in ("true", "yes")
    centre_above = fields["centre_above"].number() if "centre_above" in fields else 0.0
    if not 0 <= centre_above <= _HIGHEST_CENTRE:
        raise fields["centre_above"].error(f"must be from 0 to {_HIGHEST_CENTRE}")
    if at_top and not called:
        raise entry.error("nobody could ride up a lift that rests at the top; add `called: true`")
    with entry.blamed():
        builder.lift(*_ranges(fields), at_top=at_top, called=called, centre_above=centre_above)


def _ranges(fields: dict[str, Value]) -> tuple[Range, Range, Range]:
    def span(value: Value) -> Range:
        low, high = sorted(value.numbers((2,), "[from, to]"))
        if high - low < 1:
            raise value.error("its two ends must be at least 1 apart")
        return low, high

    return span(fields["x"]), span(fields["y"]), span(fields["z"])


def _ramps(entries: list[Value]) -> list[Box]:
    """Return the ramps as boxes. Two that cross are refused, as they would meet along a diagonal that no cell has."""
    ramps: list[tuple[Box, tuple[Range, Range, Range]]] = []
    for entry in entries:
        fields = entry.fields(("x", "y", "z", "rises"))
        ramp, ranges = _ramp(entry, fields), _ranges(fields)
        for other, others in ramps:
            overlap = all(a[0] < b[1] and b[0] < a[1] for a, b in zip(ranges, others, strict=True))
            if overlap and bool(ramp.top[0]) != bool(other.top[0]):
                raise entry.error("overlaps a ramp that rises along the other axis; put a level landing between them")
        ramps.append((ramp, ranges))
    return [ramp for ramp, _ in ramps]


def _ramp(entry: Value, fields: dict[str, Value]) -> Box:
    x, y, (bottom, top) = _ranges(fields)
    axis, direction = _SLOPES[_choice(fields, "rises", _SLOPES) or ""]
    foot, head = (x, y)[axis][::direction]
    slope = (top - bottom) / (head - foot)
    if abs(slope) > 1:
        raise entry.error("too steep to walk; make it at least as long as it is high")
    offset = bottom - slope * foot
    return Box(x, y, bottom, (0.0, slope, offset) if axis else (slope, 0.0, offset))


def _spot(value: Value, body_space: Space) -> Spot:
    """Return the spot on the floor at [x, y], or on the floor at or below [x, y, z]."""
    x, y, *z = value.numbers((2, 3), "[x, y] or [x, y, z]; a list of places is [[x, y], [x, y]]")
    cells = body_space.cells_over(x, y)
    if z:
        cells = [cell for cell in cells if cell.height(x, y) <= z[0] + STEP_HEIGHT][:1]
    with value.blamed():
        if not cells:
            raise MapError(f"no floor here has space for a body; keep inside a room, and {RADIUS:g} from its walls")
        if len(cells) > 1:
            heights = " and ".join(f"{cell.height(x, y):g}" for cell in cells)
            raise MapError(f"there are floors at heights {heights} here; write [x, y, z] to choose one")
        if cells[0].mover >= 0:
            raise MapError("this place is on a lift, in a door or in a kill zone; move it aside")
    return Spot((x, y, cells[0].height(x, y)), cells[0])
