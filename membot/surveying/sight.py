"""This module checks the lines of sight in a copy of a map against new rays on the server."""

import math
import random
from dataclasses import dataclass

from arena.world.physics import Physics
from mapdata import Level
from mapdata.body import EYE_HEIGHT
from mapdata.graph import Kind
from membot.surveying.flood import Cast

PAIRS = 3000


@dataclass(frozen=True)
class Sight:
    """A `Sight` counts how often a copy and the server agree on whether one navigation point can see another.

    The line of sight is taken at the height of a player's eyes.

    Attributes:
        seen: The number of pairs of points that see each other on the server.
        seen_in_copy: How many of those pairs also see each other in the copy.
        hidden: The number of pairs that are hidden from each other on the server.
        hidden_in_copy: How many of those pairs are also hidden in the copy.
    """

    seen: int
    seen_in_copy: int
    hidden: int
    hidden_in_copy: int

    @classmethod
    def of(cls, verdicts: list[tuple[bool, bool]]) -> "Sight":
        """Count `verdicts`, each of which says whether a pair is in sight on the server, and then in the copy."""
        seen = sum(there for there, _ in verdicts)
        return cls(seen, verdicts.count((True, True)), len(verdicts) - seen, verdicts.count((False, False)))

    @property
    def agreement(self) -> float:
        """Return the share of pairs on which the copy and the server agree, or NaN if there are none."""
        pairs = self.seen + self.hidden
        return (self.seen_in_copy + self.hidden_in_copy) / pairs if pairs else math.nan

    def __str__(self) -> str:
        if not self.seen + self.hidden:
            return "Sight was not checked: the map has only one point."
        return (
            f"Sight agrees on {self.agreement:.1%} of {self.seen + self.hidden:,} pairs of points. "
            f"The copy sees {self.seen_in_copy:,} of the {self.seen:,} that the server sees, "
            f"and {self.hidden - self.hidden_in_copy:,} of the other {self.hidden:,}."
        )


def check_sight(level: Level, cast: Cast) -> Sight:
    """Compare a copy's lines of sight with the server's, on a sample of at most `PAIRS` pairs of points."""
    places = (
        point.location for point in level.graph.points.values() if point.kind not in (Kind.DOOR, Kind.LIFT_CENTRE)
    )
    eyes = [(x, y, z + EYE_HEIGHT) for x, y, z in places]
    count = math.comb(len(eyes), 2)
    rays = []
    for number in random.Random(0).sample(range(count), min(count, PAIRS)):
        second = (1 + math.isqrt(1 + 8 * number)) // 2
        rays.append((eyes[number - math.comb(second, 2)], eyes[second]))
    clear = Physics(level).clear
    return Sight.of([(hit is None, clear(*ray)) for ray, hit in zip(rays, cast(rays), strict=True)])
