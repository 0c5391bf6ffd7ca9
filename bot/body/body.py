"""The four behaviours, which every bot shares."""

import math
import random

from bot.body.gun_choice import Selection, TableChoice
from bot.body.refuge import find_refuge
from bot.body.trigger import TriggerControl
from bot.decision import Behaviour, Decision, Reasons
from bot.gun import SHIELD_GUN
from bot.navigation import Face
from bot.senses.items import KnownItem
from bot.tick import Tick
from gamebots_client import Command, Vec
from gamebots_client.wire import FULL_TURN

# How far from the enemy a player would stand with each weapon: out of its splash, within its reach.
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
_STRAFE_SECONDS = (0.5, 1.5)
_ARRIVED = 100.0
_FRESH_TRAIL = 1.5  # a sighting or sound this recent says where an attacker is
_COLD_TRAIL = 10.0
_REFUGE_SECONDS = 2.0
_ITEM_PATIENCE = 2.0  # next to an item for this long without getting it


class Body:
    """Carries out decisions for one connection."""

    def __init__(self, rng: random.Random) -> None:
        self._gun = SHIELD_GUN
        self._by_table: Selection | None = None  # if the decision left the gun to the body
        self._rng = rng
        self._gunner = TriggerControl()
        self._table = TableChoice()
        self._destination: Vec | None = None
        self._refuge: Vec | None = None
        self._refuge_until = self._strafe_until = self._trail_ended = -math.inf
        self._clockwise = False
        self._beside_item_since = math.inf

    def act(self, tick: Tick, decision: Decision) -> list[Command]:
        if decision.gun and decision.gun in tick.guns:
            gun, self._by_table = decision.gun, None
        else:
            self._by_table = self._table.select(tick)
            gun = self._by_table.gun
        self._gun = gun
        match decision.behaviour:
            case Behaviour.ENGAGE:
                usual = FIGHTING_DISTANCE.get(gun.weapon, _OTHER_FIGHTING_DISTANCE)
                moves = self._engage(tick, usual if decision.distance is None else decision.distance)
            case Behaviour.ESCAPE:
                moves = self._escape(tick)
            case Behaviour.COLLECT_ITEMS:
                moves = self._collect(tick, decision.item or tick.item)
            case Behaviour.RUN_AROUND:
                moves = self._run_around(tick, decision.goal)
        return moves + self._gunner.work(tick, gun, tick.inventory)

    def reasons(self, decision: Decision) -> Reasons:
        """For the decision last carried out."""
        why = self._by_table.explain(decision.why) if self._by_table else decision.why
        return Reasons(decision.behaviour.label, self._gun.label, why)

    def _run_around(self, tick: Tick, goal: Vec | None = None) -> list[Command]:
        navigator = tick.navigator
        if self._destination is None or navigator.failed or math.dist(self._destination, tick.location) < _ARRIVED:
            self._destination = self._somewhere(tick)
        return navigator.go_to(goal or self._destination, _face(tick))

    def _somewhere(self, tick: Tick) -> Vec:
        if reachable := list(tick.navigator.distances())[1:]:
            return tick.navigator.graph.points[self._rng.choice(reachable)].location
        x, y, z = tick.location
        return x + self._rng.uniform(-1000, 1000), y + self._rng.uniform(-1000, 1000), z

    def _collect(self, tick: Tick, item: KnownItem | None) -> list[Command]:
        if item is None:
            return self._run_around(tick)
        moves = tick.navigator.go_to(item.location, _face(tick))
        beside = math.dist(item.location, tick.location) < _ARRIVED
        self._beside_item_since = min(self._beside_item_since, tick.time) if beside else math.inf
        if tick.navigator.failed or tick.time - self._beside_item_since > _ITEM_PATIENCE:
            tick.items.give_up(item, tick.time)
            self._beside_item_since = math.inf
        return moves

    def _escape(self, tick: Tick) -> list[Command]:
        refuge = self._refuge
        spent = tick.behaviour is not Behaviour.ESCAPE or tick.time >= self._refuge_until or tick.navigator.failed
        if refuge is None or spent or math.dist(refuge, tick.location) < _ARRIVED / 2:
            self._refuge = refuge = find_refuge(tick, self._rng) or self._somewhere(tick)
            self._refuge_until = tick.time + _REFUGE_SECONDS
        return tick.navigator.go_to(refuge, _face(tick))

    def _engage(self, tick: Tick, distance: float) -> list[Command]:
        if enemy := tick.enemy:
            if tick.time >= self._strafe_until:
                self._clockwise = not self._clockwise
                self._strafe_until = tick.time + self._rng.uniform(*_STRAFE_SECONDS)
            return tick.navigator.strafe(enemy.location, distance, self._clockwise, enemy.id)
        trail = tick.last_enemy
        if trail is None or trail.time <= self._trail_ended or tick.time - trail.time > _COLD_TRAIL:
            return self._run_around(tick)
        moves = tick.navigator.go_to(trail.location, _face(tick))
        if tick.navigator.failed or math.dist(trail.location, tick.location) < _ARRIVED:
            self._trail_ended = trail.time
        return moves


def _face(tick: Tick) -> Face:
    """The enemy; or, when hurt by one unseen, where it was last seen or heard, or else the other way."""
    if tick.enemy:
        return tick.enemy.id
    if not tick.hurt or tick.batch.me is None:
        return None
    if tick.last_enemy and tick.time - tick.last_enemy.time < _FRESH_TRAIL:
        return tick.last_enemy.location
    yaw = tick.batch.me.rotation[1] * math.tau / FULL_TURN
    x, y, z = tick.location
    return x - 1000 * math.cos(yaw), y - 1000 * math.sin(yaw), z
