"""Choosing the item to make for: its worth for the time that it costs, if it will be there on arrival."""

import math
from heapq import nlargest
from typing import NamedTuple

from bot.learning.items import ItemKnowledge
from bot.learning.returns import ReturnTimes
from bot.senses.items import KnownItem
from bot.tick import Tick
from gamebots_client import Vec
from mapdata.body import RUN_SPEED
from mapdata.graph import NavGraph

_PICKUP_SECONDS = 0.5  # added to every trip, so that a trifle underfoot does not outbid a prize nearby
_KEEP_ITEM = 1.1  # the item already made for counts as this much better, so that the bot does not dither
_REVIEW_SECONDS = 0.45
_LONGEST_WAIT, _LONGEST_WAIT_IN_SIGHT = 2.0, 0.4  # for an item to come back; one who stands still is easy to hit
_ENEMY_FIRST = 0.65  # the chance of getting an item to which the enemy is nearer
_PAIRED = 6  # the best items, among which it looks for two to take in a row
_SECOND, _SECOND_ALIKE = 0.85, 0.25  # the share of its worth that the second has; less if the first meets the same need
_SECOND_WAIT = 4.0  # the second may be due this much later
_WAITING = 60.0  # this near its item, the bot may be standing still
_TIMERS = 4  # the most that a reason lists


class Errand(NamedTuple):
    """The item to make for, its prospect (a value that can be set against a rule's), and the reasons."""

    item: KnownItem | None
    prospect: float = 0.0
    reason: str = ""
    timers: tuple[tuple[str, Vec, float], ...] = ()


class _Trip(NamedTuple):
    item: KnownItem
    worth: float
    travel: float  # seconds
    due: float  # the seconds until it is back; below 0 if it is there


def nearest_item(tick: Tick, enemy: Vec | None) -> Errand:
    """AdvanceBot's choice."""
    return Errand(tick.item, 0.0, f"the nearest useful item: {tick.item.pickup.label}") if tick.item else Errand(None)


class Errands:
    """What is little tried gets the benefit of the doubt; but in a fight, only if the bot is going to `explore`."""

    def __init__(self, worths: ItemKnowledge, returns: ReturnTimes, explore: bool) -> None:
        self._worths, self._returns, self._explore = worths, returns, explore
        self._errand = Errand(None)
        self._chosen_at = -math.inf
        self._situation: object = None

    def choose(self, tick: Tick, enemy: Vec | None) -> Errand:
        """`enemy` is where the enemy is, or is expected."""
        now, kept = tick.time, self._errand.item
        if kept:
            tick.items.visit(kept, tick.location, now)
        situation = tick.guns, kept and kept.missing_since
        exposed = tick.enemy and kept and math.dist(kept.location, tick.location) < _WAITING
        if exposed or situation != self._situation or not 0 <= now - self._chosen_at < _REVIEW_SECONDS:
            errand = self._errand = self._choose_anew(tick, enemy, kept)
            self._chosen_at = now
            self._situation = tick.guns, errand.item and errand.item.missing_since
        return self._errand

    def _choose_anew(self, tick: Tick, enemy: Vec | None, kept: KnownItem | None) -> Errand:
        trips = self._trips(tick, enemy)
        awaited = sorted((trip for trip in trips if trip.due > 0), key=lambda trip: -trip.worth)[:_TIMERS]
        timers = tuple(sorted((item.pickup.label, item.location, round(tick.time + due)) for item, *_, due in awaited))
        item, best = _best_first(
            trips, tick.navigator.graph, _LONGEST_WAIT_IN_SIGHT if tick.enemy else _LONGEST_WAIT, kept
        )
        if item is None:
            return nearest_item(tick, enemy)._replace(timers=timers)
        reason = f"best for the trip: {item.pickup.label}, which {self._worths.fact(item.pickup)}"
        if self._returns.back_at(item) > tick.time:
            reason += f" and comes back after {self._returns.wait(item.pickup.key):.0f} s"
        return Errand(item, self._worths.settings.prospect_seconds * best, reason, timers)

    def _trips(self, tick: Tick, enemy: Vec | None) -> list[_Trip]:
        """To each item that is worth something, and is there or due at a known time."""
        known, now, curious = self._worths, tick.time, self._explore or not tick.threatened
        power = max(known.power(gun.weapon, curious) for gun in tick.guns)
        theirs = tick.navigator.distances(enemy) if enemy else {}
        worths: dict[str, float] = {}
        trips = []
        for item, length in tick.items.open_trips(now):
            worth = worths.get(item.pickup.key)
            if worth is None:
                worth = worths[item.pickup.key] = known.worth(item.pickup, tick, power, curious)
            if worth and (due := self._returns.back_at(item) - now) < math.inf:
                travel = length / RUN_SPEED
                if due < travel and theirs.get(item.point or "", math.inf) < length:
                    worth *= _ENEMY_FIRST
                trips.append(_Trip(item, worth, travel, due))
        return trips


def _best_first(
    trips: list[_Trip], graph: NavGraph, longest_wait: float, kept: KnownItem | None
) -> tuple[KnownItem | None, float]:
    """The item that gives the most worth a second, alone or with one more taken after it; and that rate."""
    soon = [trip for trip in trips if trip.due - trip.travel <= longest_wait]
    later = [trip for trip in trips if longest_wait < trip.due - trip.travel <= longest_wait + _SECOND_WAIT]
    firsts = nlargest(_PAIRED, soon, key=_rate)
    seconds = [*firsts, *nlargest(_PAIRED // 2, later, key=_rate)]
    best, most = None, 0.0
    for first in firsts:
        item, worth, travel, due = first
        rate, taken_after = _rate(first), max(travel, due)
        lengths = graph.distances(item.point) if item.point else {}
        for other, more, _, other_due in seconds:
            if other is not item and (length := lengths.get(other.point or "")) is not None:
                alike = other.pickup.kind is item.pickup.kind and other.pickup.key != "health_vial"
                both = max(taken_after + length / RUN_SPEED, other_due) + 1.5 * _PICKUP_SECONDS
                rate = max(rate, (worth + more * (_SECOND_ALIKE if alike else _SECOND)) / both)
        if item is kept:
            rate *= _KEEP_ITEM
        if rate > most:
            best, most = item, rate
    return best, most


def _rate(trip: _Trip) -> float:
    return trip.worth / (max(trip.travel, trip.due) + _PICKUP_SECONDS)
