"""This module carries out the four behaviours that every bot shares. Each is a class that moves the body for a tick."""

import math
import random
from collections.abc import Sequence

from bot.body.refuge import Refuge, best_refuge, possible_refuges
from bot.decision import Behaviour, Decision
from bot.gun import Gun
from bot.navigation import Face
from bot.tick import Tick
from gamebots_client import Command, Vec

# The default distance from the enemy for each weapon is outside the weapon's splash and within its reach.
FIGHTING_DISTANCE = {
    "shield_gun": 0.0,
    "flak_cannon": 350.0,
    "link_gun": 450.0,
    "bio_rifle": 450.0,
    "rocket_launcher": 550.0,
    "shock_rifle": 1000.0,
    "lightning_gun": 1400.0,
    "classic_sniper_rifle": 1400.0,
}
_OTHER_FIGHTING_DISTANCE = 500.0
_STRAFE_SECONDS = (0.5, 1.5)  # the shortest and longest time between changes of direction
_ARRIVED = 100.0
_COLD_TRAIL = 10.0  # seconds after which an enemy's last known location is not worth visiting
_REFUGE_SECONDS = 2.0
_ITEM_PATIENCE = 2.0  # the bot gives up an item after this many seconds beside it without getting it


class Movement:
    """A `Movement` carries out one behaviour, and keeps that behaviour's state for one connection."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        """Return this tick's movement commands, or None if there is nothing to do but run around."""
        raise NotImplementedError


class RunAround(Movement):
    """`RunAround` runs to the decision's goal, or else to one random point after another."""

    _destination: Vec | None = None

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command]:
        navigator = tick.navigator
        if self._destination is None or navigator.failed or math.dist(self._destination, tick.location) < _ARRIVED:
            self._destination = _somewhere(tick, self._rng)
        return navigator.go_to(decision.goal or self._destination, face)


class CollectItems(Movement):
    """`CollectItems` goes to an item. If the decision names one that has not come back yet, it waits there."""

    _beside_since = math.inf

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        item = decision.item or tick.item
        if item is None:
            return None
        moves = tick.navigator.go_to(item.location, face)
        beside = math.dist(item.location, tick.location) < _ARRIVED
        if beside and item.missing_at >= item.seen_at and not tick.items.may_be_there(item, tick.time):
            self._beside_since = math.inf
            return moves
        self._beside_since = min(self._beside_since, tick.time) if beside else math.inf
        if tick.navigator.failed or tick.time - self._beside_since > _ITEM_PATIENCE:
            tick.items.give_up(item, tick.time)
            self._beside_since = math.inf
        return moves


class Escape(Movement):
    """`Escape` runs to a refuge. It chooses again every two seconds, and when rays show which places are hidden."""

    _refuge: Vec | None = None
    _until = -math.inf
    _unchecked: Sequence[Refuge] = ()

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command]:
        refuge = self._refuge
        spent = tick.behaviour is not Behaviour.ESCAPE or tick.time >= self._until or tick.navigator.failed
        if refuge is None or spent or math.dist(refuge, tick.location) < _ARRIVED / 2:
            places = possible_refuges(tick, self._rng)
            best, certain = best_refuge(tick, places)
            refuge = best or _somewhere(tick, self._rng)
            self._until, self._unchecked = tick.time + _REFUGE_SECONDS, () if certain else places
        elif self._unchecked:
            best, certain = best_refuge(tick, self._unchecked)
            refuge, self._unchecked = best or refuge, () if certain else self._unchecked
        self._refuge = refuge
        return tick.navigator.go_to(refuge, face)


class Engage(Movement):
    """`Engage` circles the enemy in sight, or goes to where one was last seen or heard."""

    _clockwise = False
    _turn_at = _trail_ended = -math.inf

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        if enemy := tick.enemy:
            if tick.time >= self._turn_at:
                self._clockwise = not self._clockwise
                self._turn_at = tick.time + self._rng.uniform(*_STRAFE_SECONDS)
            distance = decision.distance
            if distance is None:
                distance = FIGHTING_DISTANCE.get(gun.weapon, _OTHER_FIGHTING_DISTANCE)
            return tick.navigator.strafe(enemy.location, distance, self._clockwise, face)
        trail = tick.last_enemy
        if trail is None or trail.time <= self._trail_ended or tick.time - trail.time > _COLD_TRAIL:
            return None
        moves = tick.navigator.go_to(trail.location, face)
        if tick.navigator.failed or math.dist(trail.location, tick.location) < _ARRIVED:
            self._trail_ended = trail.time
        return moves


MOVEMENTS: dict[Behaviour, type[Movement]] = {
    Behaviour.RUN_AROUND: RunAround,
    Behaviour.COLLECT_ITEMS: CollectItems,
    Behaviour.ESCAPE: Escape,
    Behaviour.ENGAGE: Engage,
}


def _somewhere(tick: Tick, rng: random.Random) -> Vec:
    """Return a random navigation point that can be reached, or a random location nearby if there is none."""
    if reachable := list(tick.navigator.distances())[1:]:
        return tick.navigator.graph.points[rng.choice(reachable)].location
    x, y, z = tick.location
    return x + rng.uniform(-1000, 1000), y + rng.uniform(-1000, 1000), z
