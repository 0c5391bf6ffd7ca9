"""Gives the item planner what membot++ has learned, and puts its goal in words."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bot.body.item_planner import ItemGoal, ItemPlanner, PlannerSettings
from bot.learning.items import ItemKnowledge
from bot.learning.returns import ReturnTimes
from bot.senses.items import KnownItem
from bot.tick import Tick
from gamebots_client import Vec
from mapdata.catalogue import Pickup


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
    """Chooses the next item. Untried items get a bonus; in a fight, only with `explore`."""

    def __init__(self, worths: ItemKnowledge, returns: ReturnTimes, explore: bool, settings: PlannerSettings) -> None:
        self._worths, self._returns, self._explore = worths, returns, explore
        self._planner = ItemPlanner(self, settings)
        self._goal, self._errand = ItemGoal(), Errand(None)

    def worths(self, tick: Tick) -> Callable[[Pickup], float]:
        known, curious = self._worths, self._explore or not tick.threatened
        power = max(known.power(gun.weapon, curious) for gun in tick.guns)
        return partial(known.worth, tick=tick, power=power, curious=curious)

    def back_at(self, item: KnownItem, tick: Tick) -> float:
        return self._returns.back_at(item)

    def choose(self, tick: Tick, enemy: Vec | None) -> Errand:
        if (goal := self._planner.choose(tick, enemy)) is not self._goal:
            self._goal, self._errand = goal, self._explained(goal, tick)._replace(timers=self._planner.timers())
        return self._errand

    def _explained(self, goal: ItemGoal, tick: Tick) -> Errand:
        if (item := goal.item) is None:
            return Errand(None)
        if not goal.rate:
            return nearest_item(tick, None)
        reason = f"best for the trip: {item.pickup.label}, which {self._worths.fact(item.pickup)}"
        if self._returns.back_at(item) > tick.time:
            reason += f" and comes back after {self._returns.wait(item.pickup.key):.0f} s"
        return Errand(item, self._worths.settings.prospect_seconds * goal.rate, reason)
