"""This module finds out the gravity on a server. A map, a part of a map or a mutator may change it.

A link's CalculatedGravityZ is what the editor found when the map was built, so it ignores mutators. A VCH message gives
the true figure, but is only sure to come when the body passes from one volume to another. Until one has come, gravity
is measured from the body's own motion in the air.
"""

import math
from statistics import mode

from gamebots_client import Export
from gamebots_client import messages as m
from mapdata.body import GRAVITY, LEAST_GRAVITY, MOST_GRAVITY

_LOW_GRAVITY_MUTATOR, _MUTATOR_GRAVITY = "mutlowgrav", 300.0
_SAME_MEASURE = 0.1  # two measurements agree if within this share; the clock on the wire has only two decimals
_OTHER_GRAVITY = 0.2  # a measurement must differ by this share to overrule the export


def downward(gravity_z: float | None) -> float | None:
    """Convert a gravity on the wire to a positive figure within the supported range. Return None if it is not given."""
    return min(max(-gravity_z, LEAST_GRAVITY), MOST_GRAVITY) if gravity_z else None


def exported_gravity(export: Export) -> float | None:
    """Return the gravity of most of the map according to the export, or None if the export does not show it."""
    of_links = [gravity for _, link in export.links if (gravity := downward(link.calculated_gravity_z))]
    usual = mode(of_links) if of_links else None
    if any(_LOW_GRAVITY_MUTATOR in mutator.id.lower() for mutator in export.mutators):
        return min(usual or GRAVITY, _MUTATOR_GRAVITY)
    return usual


class GravitySense:
    """A `GravitySense` tracks the gravity at the body (`present`), and the strongest met on this map (`strongest`)."""

    def __init__(self, export: Export) -> None:
        self.present = self.strongest = exported_gravity(export) or GRAVITY
        self._met = 0.0  # the strongest that was reported or measured, and not merely taken from the export
        self._told = False  # whether a VCH message has given the gravity
        self._flying: tuple[float, float] | None = None  # the time and upward speed at the last batch
        self._measured = 0.0  # the measurement from the previous interval

    def notice(self, change: m.VolumeChanged) -> None:
        """Take the gravity from a VCH message, and stop measuring it."""
        if gravity := downward(change.zone_gravity[2]):
            self._told = True
            self._meet(gravity)

    def disturb(self) -> None:
        """Record that something other than gravity may have changed the body's speed since the last batch."""
        self._flying = None

    def observe(self, time: float, upward_speed: float) -> None:
        """Measure gravity from a batch, as a steady loss of upward speed over three batches in the air."""
        if self._told or -1 < upward_speed < 1:
            self._flying = None
            return
        before, self._flying = self._flying, (time, upward_speed)
        earlier = self._measured
        self._measured = (before[1] - upward_speed) / (time - before[0]) if before and time > before[0] else 0.0
        measured = self._measured
        steady = LEAST_GRAVITY <= measured <= MOST_GRAVITY and math.isclose(measured, earlier, rel_tol=_SAME_MEASURE)
        if steady and not math.isclose(measured, self.present, rel_tol=_OTHER_GRAVITY):
            mean = round((measured + earlier) / 2, -1)
            self._meet(GRAVITY if math.isclose(mean, GRAVITY, rel_tol=_SAME_MEASURE) else mean)

    def _meet(self, gravity: float) -> None:
        self.present = gravity
        self.strongest = self._met = max(self._met, gravity)
