"""This module defines projectiles in flight, and hits that have yet to be applied."""

from dataclasses import dataclass
from math import hypot, sqrt

from msgspec import Struct

from arena.equipment.weapons import Flight, Mode
from arena.world.contestant import Contestant, Pawn
from gamebots_client import Vec


class Source(Struct, frozen=True):
    """A `Source` says who dealt some damage, and with what. `weapon` is a key, or empty for a fall."""

    attacker: Contestant | None
    weapon: str
    damage_type: str


class Hit(Struct):
    """A `Hit` is damage that has been dealt in this step, and will be applied at its end."""

    victim: Pawn
    source: Source
    amount: int
    momentum: Vec
    origin: Vec
    attacker_pawn: Pawn | None  # the attacker's pawn before any of this step's hits were applied


@dataclass(slots=True, eq=False)
class Projectile:
    """A `Projectile` is a shot in flight. It moves in straight legs, as `arena.combat.projectiles` explains."""

    id: str
    projectile_class: str
    mode: Mode
    flight: Flight
    source: Source
    shooter: Pawn
    spares: Pawn | None  # the pawn that it cannot hit: its shooter, until it has met a wall
    location: Vec
    velocity: Vec  # its mean velocity along this leg
    end_velocity: Vec  # the true velocity at the end of this leg
    launched_at: float
    ends_at: float
    load: int
    falls: bool
    launch_pitch: float
    bounces: int = 0
    primed: bool = False  # it bursts when its time ends
    stuck: bool = False
    leg_left: float = 0.0  # the game seconds until this leg ends
    wall: Vec | None = None  # the normal of the surface at which this leg ends
    speed: float = 0.0  # its speed along this leg
    course: str = ""  # this leg's part of a PRJ line, once it has been seen

    def set_velocity(self, velocity: Vec) -> None:
        """Set the velocity for a new leg."""
        self.velocity, self.speed, self.course = velocity, hypot(*velocity), ""

    @property
    def splash_radius(self) -> float:
        """This is the radius of the projectile's explosion, which grows with the rounds in a charged glob."""
        return self.flight.splash_radius * sqrt(self.load)
