"""Marksman's rule for when to leave a projectile's path."""

import math
from dataclasses import dataclass

from bot.body.evading import EVADE, most_urgent
from bot.tick import Tick


@dataclass
class DodgeRule:
    """Says on each tick whether to choose `EVADE`: from when a projectile is a danger until it has passed."""

    seconds: float = 1.0  # a projectile that takes longer may miss anyway
    miss: float = 240.0  # one that passes farther off does no harm
    _until: float = -math.inf

    def __call__(self, tick: Tick) -> bool:
        threat = most_urgent(tick)
        if threat and threat.seconds < self.seconds and threat.miss < self.miss:
            self._until = tick.time + threat.seconds
            return True
        return threat is not None and tick.behaviour == EVADE and tick.time < self._until
