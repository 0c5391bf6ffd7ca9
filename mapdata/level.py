"""This module defines a `Level`, which is a whole map as the arena needs it, and the things that stand in it."""

from dataclasses import dataclass, field

from mapdata.body import GRAVITY, HALF_HEIGHT
from mapdata.graph import NavGraph, Point, Vector
from mapdata.space import Space

MAX_COORDINATE = 262_144  # the edge of the game's world
TRIGGER_RADIUS = 65.0  # a body whose centre comes this near to a jump pad or a teleporter sets it off
TEAMS = ("red", "blue")  # by their numbers on the wire
WILDCARD_KEYS = ("health_pack", "super_shield", "health_keg", "udamage")


class MapError(ValueError):
    """A `MapError` means that a map cannot be found or read, or does not suit the game."""


@dataclass(frozen=True, slots=True)
class Item:
    """An `Item` is a place on a map at which a pickup spawns.

    Attributes:
        id: The pickup's id, as the server's messages give it.
        key: The kind of pickup, as a key of `mapdata.catalogue.PICKUPS`.
        location: Where the pickup is, in uu.
        point: The id of its navigation point, or an empty string if it has none.
        wildcard: Whether it spawns each time as a random one of a health pack, a super shield, a health keg and the
            damage amplifier.
    """

    id: str
    key: str
    location: Vector
    point: str
    wildcard: bool = False


@dataclass(frozen=True, slots=True)
class Mover:
    """A `Mover` is a lift or a door. It is a solid column whose top slides up and down, so a door opens by sinking.

    Attributes:
        id: The mover's id, as the server's messages give it.
        is_lift: True for a lift, and False for a door.
        location: The middle of its top while it is at rest, in uu.
        half_size: Half of its width along x and along y, in uu.
        travel: How far its top rises when it is triggered, in uu. This is negative for a door, and for a lift that
            rests at the top.
        point: The id of its navigation point, which is a lift's centre or a door's.
        move_time: The game seconds that it takes from one end to the other.
        open_time: The game seconds for which it waits at the far end.
        called_from: The places, in uu, near which a body triggers a lift without standing on it.
    """

    id: str
    is_lift: bool
    location: Vector
    half_size: tuple[float, float]
    travel: float
    point: str
    move_time: float
    open_time: float
    called_from: tuple[Vector, ...] = ()


@dataclass(frozen=True, slots=True)
class KillZone:
    """A `KillZone` is a box that kills a body whose vertical axis enters it.

    Attributes:
        x: The box's least and greatest x, in uu.
        y: The box's least and greatest y, in uu.
        z: The box's least and greatest z, in uu.
    """

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]

    def holds(self, centre: Vector) -> bool:
        """Return whether the zone kills a body that has this `centre`."""
        x, y, z = centre
        return (
            self.z[0] - HALF_HEIGHT < z < self.z[1] + HALF_HEIGHT
            and self.x[0] <= x <= self.x[1]
            and self.y[0] <= y <= self.y[1]
        )


@dataclass(frozen=True, slots=True)
class Pad:
    """A `Pad` is a jump pad, which throws a body that comes near it.

    Attributes:
        location: The centre of a body that stands on the pad, in uu.
        velocity: The velocity with which it throws a body, in uu per game second.
    """

    location: Vector
    velocity: Vector


@dataclass(frozen=True, slots=True)
class Teleporter:
    """A `Teleporter` moves a body that comes near it to another place at once.

    Attributes:
        location: The centre of a body that stands at the entry, in uu.
        destination: Where that body's centre arrives, in uu.
    """

    location: Vector
    destination: Vector


@dataclass(frozen=True, slots=True)
class Base:
    """A `Base` is where a team's flag stands, and where its players spawn, in capture the flag.

    Attributes:
        location: The centre of a body that stands at the flag's place, in uu.
        starts: The ids of the navigation points at which the team's players spawn.
    """

    location: Vector
    starts: tuple[str, ...]


@dataclass(frozen=True)
class Level:
    """A `Level` is a whole map: its open space, its navigation graph and everything that stands in it.

    `mapdata.load_map` returns one. It never changes, so any number of matches can share it.

    Attributes:
        name: The map's name, with which every id in a match begins.
        graph: The navigation graph.
        notes: Sentences for the user that say how this map differs from the real one that it copies.
        gravity: The downward acceleration, in uu per game second squared. It is the same everywhere on the map.
        starts: The navigation points at which players spawn.
        items: The places at which pickups spawn.
        space: The open air, through which players see and shoot.
        body_space: The places where the point between a body's feet can be. It is the air, shrunk by a body's size.
        movers: The lifts and doors.
        pads: The jump pads.
        teleporters: The teleporters.
        kill_zones: The boxes that kill a body which enters them.
        bases: The red and the blue team's base, or none if the map is not for capture the flag.
    """

    name: str
    graph: NavGraph
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    gravity: float = field(default=GRAVITY, kw_only=True)
    starts: tuple[Point, ...]
    items: tuple[Item, ...]
    space: Space
    body_space: Space
    movers: tuple[Mover, ...] = ()
    pads: tuple[Pad, ...] = ()
    teleporters: tuple[Teleporter, ...] = ()
    kill_zones: tuple[KillZone, ...] = ()
    bases: tuple[Base, ...] = ()

    def flag_bases(self) -> tuple[Base, ...]:
        """Return the red and the blue team's base.

        Raises:
            MapError: The map has no flag bases.
        """
        if not self.bases:
            raise MapError(
                f"{self.name} has no flag bases, which capture the flag needs; use CTF-Crossing, a YAML map with "
                "`teams`, or a map surveyed while its server plays capture the flag"
            )
        return self.bases
