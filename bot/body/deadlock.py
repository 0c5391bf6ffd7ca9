"""This module breaks the loop in which a bot turns back when it sees an enemy, and turns again when it loses sight."""

import math
import random

from bot.decision import Decision, Why
from bot.tick import Tick
from gamebots_client.wire import ORIGIN

_SIGHTINGS = 6  # this many sightings from one spot, with no damage done by either side, are a deadlock
_ONE_SPOT = 500.0
_HOLD_SECONDS = (2.0, 5.0)
_HELD = Why("it kept stepping in and out of the enemy's sight, so the body holds it to one decision")


class DeadlockBreaker:
    """A `DeadlockBreaker` holds the movement to one of the two alternating decisions for a few seconds.

    It chooses between them at random, so that two bots in the same deadlock do not act alike.
    """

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
        """Return the decision to carry out, which is the given one unless a deadlock is being broken."""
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
