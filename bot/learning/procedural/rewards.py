"""This module defines the rewards from which procedural memories learn."""

from collections.abc import Callable
from typing import NamedTuple

from bot.tick import FULL_HEALTH, NEW_WEAPON_REWARD, Event

_OUTCOME_IN_EXCHANGE = 0.3
_LOSS_WEIGHT = 0.5


def _ends_episode(event: Event) -> bool:
    return event.ends_episode


def died(event: Event) -> bool:
    """Return whether the bot died in an event. As a `Reward.final`, it makes each life an episode of its own."""
    return event.died


class Reward(NamedTuple):
    """A `Reward` says what each event is worth to a learner, and how later events count.

    Attributes:
        of: A function that returns the reward for an event.
        by_the_second: Whether the memory's discount is per game second. If not, it is per step.
        final: A function that returns whether an event is terminal, so that no later reward counts for the choices
            before it. By default, that is so for the last event of an episode.
    """

    of: Callable[[Event], float]
    by_the_second: bool = True
    final: Callable[[Event], bool] = _ends_episode


def all_gains(event: Event) -> float:
    """Return the standard reward, which counts kills, deaths, captures, damage, health, armour and new weapons."""
    return event.reward


def gains_but_outcome(event: Event) -> float:
    """Return the standard reward without kills and deaths, with 1 for any new weapon, and with losses at half weight.

    Each point of damage dealt, or of health or armour gained, counts 0.01. A kill or a death follows from damage, so it
    would add little but noise. A weapon is useful long after the discount has run out, so it is paid for at once. At
    full weight for losses, a learner that is behind comes to escape from half its fights, and then scores less.
    """
    lost = (event.taken + event.absorbed) / FULL_HEALTH
    return event.reward - event.outcome + (1 - NEW_WEAPON_REWARD) * event.new_weapon + (1 - _LOSS_WEIGHT) * lost


def kills(event: Event) -> float:
    """Return the paper's reward, which is 1 for a kill and 0 otherwise."""
    return float(event.outcome > 0)


def exchange(event: Event) -> float:
    """Return the reward for a fight: 0.01 for each point of damage dealt less damage taken, and 0.3 for a kill.

    A death gives -0.3. What items are worth is left to semantic memory, which learns it sooner.
    """
    return _OUTCOME_IN_EXCHANGE * event.outcome + (event.dealt - event.taken - event.absorbed) / FULL_HEALTH
