"""Ends the deadlock in which a bot turns back each time that an enemy comes into sight, and again as it leaves."""

import math
import random

from bot.decision import Decision, Why
from bot.tick import Tick
from gamebots_client.wire import ORIGIN

_SIGHTINGS = 6  # from one spot, with no damage done by either side
_ONE_SPOT = 500.0
_HOLD_SECONDS = (2.0, 5.0)
_HELD = Why("it was stepping in and out of sight, so the body keeps to one decision")


class DeadlockBreaker:
    """Keeps the legs on one of the two decisions for some seconds. Chance says which, so that two bots differ."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._in_sight = False
        self._spot = ORIGIN
        self._sightings = 0
        self._harm: object = None
        self._unseen: Decision | None = None  # the latest decision made with no enemy in sight
        self._held: Decision | None = None
        self._until = -math.inf

    def review(self, tick: Tick, decision: Decision) -> Decision:
        """The decision to carry out: nearly always the one given."""
        enemy = tick.enemy
        if enemy is None:
            self._unseen = decision
        elif not self._in_sight and self._count_sighting(tick, (enemy.id, enemy.wounds, tick.health, tick.armour)):
            unseen = self._unseen
            if unseen and _legs(unseen) != _legs(decision):
                self._held = self._rng.choice((unseen, decision))
                self._until = tick.time + self._rng.uniform(*_HOLD_SECONDS)
        self._in_sight = enemy is not None
        held = self._held
        if held is None:
            return decision
        if tick.hurt or tick.behaviour is None or tick.time >= self._until:
            self._held = None
            return decision
        return decision._replace(behaviour=held.behaviour, item=held.item, goal=held.goal, why=_HELD)

    def _count_sighting(self, tick: Tick, harm: object) -> bool:
        if harm != self._harm or math.dist(self._spot, tick.location) > _ONE_SPOT:
            self._harm, self._spot, self._sightings = harm, tick.location, 0
        self._sightings += 1
        return self._sightings % _SIGHTINGS == 0


def _legs(decision: Decision) -> object:
    return decision.behaviour, decision.item, decision.goal
