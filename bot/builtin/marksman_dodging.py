"""This module has the rule by which marksman and veteran decide when to leave a projectile's path."""

import math
from dataclasses import dataclass

from bot.body.evading import EVADE, most_urgent
from bot.tick import Tick


@dataclass
class DodgeRule:
    """A `DodgeRule` chooses `EVADE` from the moment when a projectile becomes a danger until it has passed.

    Attributes:
        seconds: A projectile is a danger only if it arrives within this time. A later one may miss anyway.
        miss: A projectile is a danger only if it will pass within this distance, in Unreal units.
    """

    seconds: float = 1.0
    miss: float = 240.0
    _until: float = -math.inf

    def __call__(self, tick: Tick) -> bool:
        """Return whether to evade on this tick."""
        threat = most_urgent(tick)
        if threat and threat.seconds < self.seconds and threat.miss < self.miss:
            self._until = tick.time + threat.seconds
            return True
        return threat is not None and tick.behaviour == EVADE and tick.time < self._until
