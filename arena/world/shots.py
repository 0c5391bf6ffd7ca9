"""Projectiles in flight, and hits that have yet to land."""

from dataclasses import dataclass
from math import hypot, sqrt

from msgspec import Struct

from arena.equipment.weapons import Flight, Mode
from arena.world.contestant import Contestant, Pawn
from gamebots_client import Vec


class Source(Struct, frozen=True):
    attacker: Contestant | None
    weapon: str
    damage_type: str


class Hit(Struct):
    victim: Pawn
    source: Source
    amount: int
    momentum: Vec
    origin: Vec
    attacker_pawn: Pawn | None  # as it was before any of this step's hits landed


@dataclass(slots=True, eq=False)
class Projectile:
    id: str
    projectile_class: str
    mode: Mode
    flight: Flight
    source: Source
    shooter: Pawn
    spares: Pawn | None  # its shooter, until a wall has turned it
    location: Vec
    velocity: Vec  # along this leg
    end_velocity: Vec  # the true velocity at the end of this leg
    launched_at: float
    ends_at: float
    load: int
    falls: bool
    launch_pitch: float
    bounces: int = 0
    primed: bool = False  # it bursts when its time ends
    stuck: bool = False
    leg_left: float = 0.0  # seconds
    wall: Vec | None = None  # the normal of the surface at which this leg ends
    speed: float = 0.0  # along this leg
    course: str = ""  # this leg's part of a PRJ line, once it has been seen

    def set_velocity(self, velocity: Vec) -> None:
        self.velocity, self.speed, self.course = velocity, hypot(*velocity), ""

    @property
    def splash_radius(self) -> float:
        return self.flight.splash_radius * sqrt(self.load)
