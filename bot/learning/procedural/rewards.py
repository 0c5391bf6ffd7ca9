"""The rewards from which procedural memories learn."""

from collections.abc import Callable
from typing import NamedTuple

from bot.tick import FULL_HEALTH, NEW_WEAPON_REWARD, Event

_OUTCOME_IN_EXCHANGE = 0.3


def _ends_episode(event: Event) -> bool:
    return event.ends_episode


def died(event: Event) -> bool:
    return event.died


class Reward(NamedTuple):
    """What an event is worth, whether the discount is for a second or for a step, and after which nothing counts."""

    of: Callable[[Event], float]
    by_the_second: bool = True
    final: Callable[[Event], bool] = _ends_episode


def all_gains(event: Event) -> float:
    return event.reward


def gains_but_outcome(event: Event) -> float:
    """A hundredth for each point of damage, health or armour, and one for a new weapon, whichever it is.

    A kill or a death follows from damage, so it would add little but noise. A weapon serves long after the discount
    has run out, so it is paid for at once.
    """
    return event.reward - event.outcome + (1 - NEW_WEAPON_REWARD) * event.new_weapon


def kills(event: Event) -> float:
    """The paper's reward."""
    return float(event.outcome > 0)


def exchange(event: Event) -> float:
    """The reward for the fight alone. What items are worth is left to semantic memory, which learns it sooner."""
    return _OUTCOME_IN_EXCHANGE * event.outcome + (event.dealt - event.taken - event.absorbed) / FULL_HEALTH
