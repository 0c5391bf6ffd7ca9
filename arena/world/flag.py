"""This module models a team's flag in capture the flag."""

from dataclasses import dataclass, field
from math import hypot

from arena.world.contestant import Contestant, Pawn
from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT, RADIUS

FLAG_HALF_HEIGHT = 30.0
_RADIUS_AT_HOME, _RADIUS_DROPPED = 48.0, 24.0


@dataclass(slots=True, eq=False)
class Flag:
    """A `Flag` is a team's flag, which is at its base, held by a pawn, or dropped."""

    id: str
    team: int
    base: Vec
    holder: Pawn | None = None
    dropped_at: Vec | None = None
    returns_at: float = 0.0  # when it goes home by itself, if it is dropped
    carriers: list[Contestant] = field(default_factory=list)  # who has held it since it left its base, in order

    @property
    def state(self) -> str:
        """This is `home`, `held` or `dropped`.

        The game prints these names in whichever letter case it first met them. Some of Pogamut's bots need lower case.
        """
        return "held" if self.holder else "dropped" if self.dropped_at else "home"

    @property
    def location(self) -> Vec:
        """This is where the flag is now."""
        return self.holder.body.location if self.holder else self.dropped_at or self.base

    def touches(self, centre: Vec) -> bool:
        """Return whether a body with its centre at this point touches the flag."""
        x, y, z = self.location
        reach = RADIUS + (_RADIUS_DROPPED if self.dropped_at else _RADIUS_AT_HOME)
        return hypot(x - centre[0], y - centre[1]) < reach and abs(z - centre[2]) < FLAG_HALF_HEIGHT + HALF_HEIGHT

    def send_home(self) -> None:
        """Put the flag back at its base."""
        self.holder, self.dropped_at, self.carriers = None, None, []
