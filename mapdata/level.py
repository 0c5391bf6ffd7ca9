"""A whole map as a server needs it. Locations of starts and points are those of a standing body's centre."""

from dataclasses import dataclass, field

from mapdata.body import GRAVITY, HALF_HEIGHT
from mapdata.graph import NavGraph, Point, Vector
from mapdata.space import Space

MAX_COORDINATE = 262_144  # the edge of the game's world
TRIGGER_RADIUS = 65.0  # a body whose centre comes this near to a jump pad or a teleporter sets it off
TEAMS = ("red", "blue")  # by their numbers on the wire
WILDCARD_KEYS = ("health_pack", "super_shield", "health_keg", "udamage")


class MapError(ValueError):
    """A map that cannot be found or read."""


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    key: str  # in the catalogue
    location: Vector
    point: str  # the id of its navigation point; empty if it has none
    wildcard: bool = False  # it comes back as any of WILDCARD_KEYS


@dataclass(frozen=True, slots=True)
class Mover:
    """A lift or a door: a solid column whose top slides up and down. A door opens by sinking."""

    id: str
    is_lift: bool
    location: Vector  # the middle of its top, at rest
    half_size: tuple[float, float]
    travel: float  # how far the top rises when set off; negative for a door, or a lift that rests at the top
    point: str  # the id of its lift centre or door point
    move_time: float
    open_time: float
    called_from: tuple[Vector, ...] = ()  # a body near one of these sets a lift off


@dataclass(frozen=True, slots=True)
class KillZone:
    """A box that kills a body whose axis enters it."""

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]

    def holds(self, centre: Vector) -> bool:
        x, y, z = centre
        return (
            self.z[0] - HALF_HEIGHT < z < self.z[1] + HALF_HEIGHT
            and self.x[0] <= x <= self.x[1]
            and self.y[0] <= y <= self.y[1]
        )


@dataclass(frozen=True, slots=True)
class Pad:
    location: Vector
    velocity: Vector


@dataclass(frozen=True, slots=True)
class Teleporter:
    location: Vector
    destination: Vector


@dataclass(frozen=True, slots=True)
class Base:
    """Where a team's flag stands, and where its players start in capture the flag."""

    location: Vector
    starts: tuple[str, ...]  # the ids of their points


@dataclass(frozen=True)
class Level:
    """Never changed once loaded, so any number of matches can share one."""

    name: str
    graph: NavGraph
    notes: tuple[str, ...] = field(default=(), kw_only=True)  # how it differs from the real map, for its user
    gravity: float = field(default=GRAVITY, kw_only=True)  # downward, and the same everywhere
    starts: tuple[Point, ...]
    items: tuple[Item, ...]
    space: Space  # the air, for sight and shots
    body_space: Space  # where the feet of a body can be
    movers: tuple[Mover, ...] = ()
    pads: tuple[Pad, ...] = ()
    teleporters: tuple[Teleporter, ...] = ()
    kill_zones: tuple[KillZone, ...] = ()
    bases: tuple[Base, ...] = ()  # one for each of TEAMS, or none

    def flag_bases(self) -> tuple[Base, ...]:
        """Raises MapError if it has none."""
        if not self.bases:
            raise MapError(
                f"{self.name} has no flag bases, which capture the flag needs; use CTF-Crossing, a YAML map with "
                "`teams`, or a map surveyed while its server plays capture the flag"
            )
        return self.bases
