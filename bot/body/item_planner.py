"""The item planner, which chooses the item that gives the most worth a second. Scripts and learners share it.

It is part of the body, and learns nothing. What an item is worth, and when it returns, it is told by an `ItemValues`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from heapq import nlargest
from typing import Annotated, NamedTuple, Protocol

from bot.senses.items import KnownItem
from bot.tick import Tick
from gamebots_client import Vec
from mapdata.body import RUN_SPEED
from mapdata.catalogue import Pickup
from mapdata.graph import NavGraph
from memory.checks import count, number

_WAITING = 60.0  # this near its item, the bot may be standing still
_MOST_TIMERS = 4


class ItemValues(Protocol):
    """What the planner must be told about items."""

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        """Returns a function that gives the worth of each kind of item at this tick, or 0 if it is of no use."""

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        """Returns the game time from which the item should be there: past if it is there now, infinite if unknown."""


@dataclass(frozen=True)
class PlannerSettings:
    """The item planner's constants. The defaults are membot++'s."""

    pickup_seconds: Annotated[float, "Added to every trip, so that a trifle underfoot does not outbid a prize."] = 0.5
    keep: Annotated[float, "The factor by which the present goal is favoured, so that the bot does not dither."] = 1.1
    review_seconds: Annotated[float, "The longest time for which a goal is kept without planning again."] = 0.45
    wait: Annotated[float, "The most seconds that the bot waits for an item to come back."] = 2.0
    wait_in_sight: Annotated[float, "The most seconds that it waits while an enemy is in sight."] = 0.4
    enemy_first: Annotated[float, "The assumed chance of getting an item to which the enemy is nearer."] = 0.65
    candidates: Annotated[int, "How many of the best items are considered, alone and in pairs."] = 6
    second: Annotated[float, "The share of its worth that counts for a second item; 0 plans one item only."] = 0.85
    second_alike: Annotated[float, "That share if both items meet the same need."] = 0.25
    second_wait: Annotated[float, "How many seconds later than `wait` the second item may be due."] = 4.0
    nearest_otherwise: Annotated[bool, "Take the nearest useful item when none is worth a trip."] = True

    def __post_init__(self) -> None:
        number("pickup_seconds", self.pickup_seconds, 0.01)
        count("candidates", self.candidates)
        for name in "keep", "review_seconds", "wait", "wait_in_sight", "second_wait":
            number(name, getattr(self, name), 0)
        for name in "enemy_first", "second", "second_alike":
            number(name, getattr(self, name), 0, 1)


class ItemGoal(NamedTuple):
    """The item to make for, and its worth a second. The rate is 0 for an item that is merely the nearest."""

    item: KnownItem | None = None
    rate: float = 0.0


class _Trip(NamedTuple):
    rate: float  # worth a second
    item: KnownItem
    worth: float
    travel: float  # seconds
    due: float  # the seconds until it is back; below 0 if it is there


class ItemPlanner:
    """Chooses the item that gives the most worth a second, alone or with one more taken after it."""

    def __init__(self, values: ItemValues, settings: PlannerSettings | None = None) -> None:
        self.values, self.settings = values, settings or PlannerSettings()
        self._goal = ItemGoal()
        self._trips: list[_Trip] = []
        self._planned_at = -math.inf
        self._situation: object = None

    def choose(self, tick: Tick, enemy: Vec | None) -> ItemGoal:
        """Returns the goal, which is the same object until it plans again. `enemy` is where the enemy is or may be."""
        now, kept = tick.time, self._goal.item
        if kept:
            tick.items.visit(kept, tick.location, now)
        if (
            not 0 <= now - self._planned_at < self.settings.review_seconds
            or self._situation != (tick.guns, kept and kept.missing_since)
            or (tick.enemy and kept and math.dist(kept.location, tick.location) < _WAITING)
        ):
            self._trips = self._possible_trips(tick, enemy)
            goal = self._goal = self._best(tick, kept)
            self._planned_at, self._situation = now, (tick.guns, goal.item and goal.item.missing_since)
        return self._goal

    def drop_goal(self) -> None:
        """Forgets the present goal, for when the bot does something else."""
        self._goal, self._planned_at = ItemGoal(), -math.inf

    def timers(self) -> tuple[tuple[str, Vec, float], ...]:
        """Returns the worthiest items that were gone at the last planning, in the form of `Why.timers`."""
        awaited = sorted((trip for trip in self._trips if trip.due > 0), key=lambda trip: -trip.worth)[:_MOST_TIMERS]
        now = self._planned_at
        return tuple(sorted((trip.item.pickup.label, trip.item.location, round(now + trip.due)) for trip in awaited))

    def _possible_trips(self, tick: Tick, enemy: Vec | None) -> list[_Trip]:
        """Returns a trip to each item that is worth something, and is there or due at a known time."""
        settings, now = self.settings, tick.time
        worth_of, back_at = self.values.worths(tick), self.values.back_at
        theirs = tick.navigator.distances(enemy) if enemy else {}
        worths: dict[str, float] = {}
        trips = []
        for item, length in tick.items.open_trips(now):
            worth = worths.get(item.pickup.key)
            if worth is None:
                worth = worths[item.pickup.key] = worth_of(item.pickup)
            if worth and (due := back_at(item, tick) - now) < math.inf:
                travel = length / RUN_SPEED
                if due < travel and theirs.get(item.point or "", math.inf) < length:
                    worth *= settings.enemy_first
                trips.append(_Trip(worth / (max(travel, due) + settings.pickup_seconds), item, worth, travel, due))
        return trips

    def _best(self, tick: Tick, kept: KnownItem | None) -> ItemGoal:
        settings = self.settings
        wait = settings.wait_in_sight if tick.enemy else settings.wait
        firsts = nlargest(settings.candidates, [each for each in self._trips if each.due - each.travel <= wait], _rate)
        seconds = []
        if settings.second:
            later = [each for each in self._trips if wait < each.due - each.travel <= wait + settings.second_wait]
            seconds = [*firsts, *nlargest(settings.candidates // 2, later, _rate)]
        best, most = tick.item if settings.nearest_otherwise else None, 0.0
        for first in firsts:
            rate = self._rate_of_pair(first, seconds, tick.navigator.graph) if seconds else first.rate
            if first.item is kept:
                rate *= settings.keep
            if rate > most:
                best, most = first.item, rate
        return ItemGoal(best, most)

    def _rate_of_pair(self, first: _Trip, seconds: list[_Trip], graph: NavGraph) -> float:
        """Returns the worth a second of a trip, with the best of `seconds` after it if that is more."""
        settings, (rate, item, worth, travel, due) = self.settings, first
        lengths, taken_after = graph.distances(item.point) if item.point else {}, max(travel, due)
        for _, other, more, _, other_due in seconds:
            if other is not item and (length := lengths.get(other.point or "")) is not None:
                alike = other.pickup.kind is item.pickup.kind and other.pickup.key != "health_vial"  # vials add up
                both = max(taken_after + length / RUN_SPEED, other_due) + 1.5 * settings.pickup_seconds
                rate = max(rate, (worth + more * (settings.second_alike if alike else settings.second)) / both)
        return rate


def _rate(trip: _Trip) -> float:
    return trip.rate
