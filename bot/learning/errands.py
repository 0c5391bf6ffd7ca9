"""Choosing the item to make for: its worth for the time that it costs, if it will be there on arrival."""

import math
from typing import NamedTuple

from bot.learning.items import ItemKnowledge
from bot.learning.returns import ReturnTimes
from bot.senses.items import KnownItem
from bot.tick import Tick
from gamebots_client import Vec
from mapdata.body import RUN_SPEED

_PICKUP_SECONDS = 0.5  # added to every trip, so that a trifle underfoot does not outbid a prize nearby
_KEEP_ITEM = 1.25  # the item already made for counts as this much better, so that the bot does not dither
_REVIEW_SECONDS = 0.9
_LONGEST_WAIT, _LONGEST_WAIT_IN_SIGHT = 2.0, 0.4  # for an item to come back; one who stands still is easy to hit
_ENEMY_FIRST = 0.65  # the chance of getting an item to which the enemy is nearer
_WAITING = 60.0  # this near its item, the bot may be standing still
_TIMERS = 4  # the most that a reason lists


class Errand(NamedTuple):
    """The item to make for, its prospect (a value that can be set against a rule's), and the reasons."""

    item: KnownItem | None
    prospect: float = 0.0
    reason: str = ""
    timers: tuple[tuple[str, Vec, float], ...] = ()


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
        known, now, curious = self._worths, tick.time, self._explore or not tick.threatened
        power = max(known.power(gun.weapon, curious) for gun in tick.guns)
        theirs = tick.navigator.distances(enemy) if enemy else {}
        longest_wait = _LONGEST_WAIT_IN_SIGHT if tick.enemy else _LONGEST_WAIT
        worths: dict[str, float] = {}
        awaited: list[tuple[float, float, KnownItem]] = []

        def rate(item: KnownItem, length: float) -> float:
            worth = worths.get(item.pickup.key)
            if worth is None:
                worth = worths[item.pickup.key] = known.worth(item.pickup, tick, power, curious)
            if not worth:
                return 0.0
            travel, back = length / RUN_SPEED, self._returns.back_at(item)
            if now < back < math.inf:
                awaited.append((worth, back, item))
            if back - now > travel + longest_wait:
                return 0.0
            if back - now < travel and theirs.get(item.point or "", math.inf) < length:
                worth *= _ENEMY_FIRST
            return worth / (max(travel, back - now) + _PICKUP_SECONDS)

        item, best = tick.items.best(rate, now, kept, _KEEP_ITEM, missing_too=True)
        awaited.sort(key=lambda each: -each[0])
        timers = tuple(sorted((each.pickup.label, each.location, round(at)) for _, at, each in awaited[:_TIMERS]))
        if item is None:
            return nearest_item(tick, enemy)._replace(timers=timers)
        reason = f"best for the trip: {item.pickup.label}, which {known.fact(item.pickup)}"
        if self._returns.back_at(item) > now:
            reason += f" and comes back after {self._returns.wait(item.pickup.key):.0f} s"
        return Errand(item, known.settings.prospect_seconds * best, reason, timers)
