"""The item planner chooses the item that gives the most worth per second of travel. Scripts and learners share it.

It is part of the body, and learns nothing. An `ItemValues` object tells it what each item is worth and when it returns.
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

_WAITING = 60.0  # within this distance of its item, the bot may be standing still
_MOST_TIMERS = 4


class ItemValues(Protocol):
    """An `ItemValues` object tells the planner what items are worth, and when they come back."""

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        """Return a function that gives the worth of each kind of pickup at `tick`, or 0 if it is of no use."""

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        """Return the game time from which `item` should be there, as far as is known at `tick`.

        The time is in the past if the item is there now, and infinite if it is not known.
        """


@dataclass(frozen=True)
class PlannerSettings:
    """`PlannerSettings` holds the item planner's constants. The defaults are those of membot++."""

    pickup_seconds: Annotated[
        float, "These seconds are added to every trip, so that a small item nearby does not outrank a valuable one."
    ] = 0.5
    keep: Annotated[
        float, "The present goal's worth is multiplied by this, so that the choice does not flip back and forth."
    ] = 1.25
    review_seconds: Annotated[float, "The bot plans again after at most this many seconds."] = 0.45
    wait: Annotated[float, "The bot waits at most this many seconds for an item to come back."] = 2.0
    wait_in_sight: Annotated[float, "With an enemy in sight, the bot waits at most this many seconds."] = 0.4
    enemy_first: Annotated[float, "This is the assumed chance of getting an item to which the enemy is nearer."] = 0.65
    candidates: Annotated[int, "This many of the best items are considered, alone and in pairs."] = 6
    second: Annotated[
        float, "This share of the worth of a second item on the trip is counted. With 0, a trip has only one item."
    ] = 0.85
    second_alike: Annotated[float, "This share of its worth is counted if both items are of the same kind."] = 0.25
    second_wait: Annotated[float, "The second item may be due this many seconds later than `wait` allows."] = 4.0
    nearest_otherwise: Annotated[bool, "If no item is worth a trip, the bot goes to the nearest useful one."] = True

    def __post_init__(self) -> None:
        number("pickup_seconds", self.pickup_seconds, 0.01)
        count("candidates", self.candidates)
        for name in "keep", "review_seconds", "wait", "wait_in_sight", "second_wait":
            number(name, getattr(self, name), 0)
        for name in "enemy_first", "second", "second_alike":
            number(name, getattr(self, name), 0, 1)


class ItemGoal(NamedTuple):
    """An `ItemGoal` is the item planner's choice.

    Attributes:
        item: The item to go to, or None if there is none.
        rate: The worth per second of the trip. It is 0 for an item that was chosen only because it is the nearest.
    """

    item: KnownItem | None = None
    rate: float = 0.0


class _Trip(NamedTuple):
    rate: float  # worth a second
    item: KnownItem
    worth: float
    travel: float  # seconds
    due: float  # the seconds until the item is back; it is negative if the item is there


class ItemPlanner:
    """An `ItemPlanner` chooses the item with the most worth per second, alone or followed by a second item."""

    def __init__(self, values: ItemValues, settings: PlannerSettings | None = None) -> None:
        self.values, self.settings = values, settings or PlannerSettings()
        self._goal = ItemGoal()
        self._trips: list[_Trip] = []
        self._planned_at = -math.inf
        self._situation: object = None

    def choose(self, tick: Tick, enemy: Vec | None) -> ItemGoal:
        """Return the goal for this tick. It is the same object until the planner plans again.

        `enemy` is the location at which the enemy is or may be, if that is known.
        """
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
        """Forget the present goal. Call it when the bot does something else."""
        self._goal, self._planned_at = ItemGoal(), -math.inf

    def timers(self) -> tuple[tuple[str, Vec, float], ...]:
        """Return the most valuable items that were gone at the last planning, in the form of `Why.timers`."""
        awaited = sorted((trip for trip in self._trips if trip.due > 0), key=lambda trip: -trip.worth)[:_MOST_TIMERS]
        now = self._planned_at
        return tuple(sorted((trip.item.pickup.label, trip.item.location, round(now + trip.due)) for trip in awaited))

    def _possible_trips(self, tick: Tick, enemy: Vec | None) -> list[_Trip]:
        """Return a trip to each item that is worth something, and is there or due at a known time."""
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
        """Return a trip's worth per second, alone or followed by the best of the trips in `seconds`."""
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
