"""This module defines what an agent observes: the default state, that state with details, or a user's function."""

import math
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from bot import Gun, Tick
from bot.learning.distance import scaled
from bot.learning.state import StateCoding
from gamebots_client import Command
from mapdata.catalogue import GUNS as CATALOGUE_GUNS
from mapdata.catalogue import WEAPONS
from membot.errors import UsageError

GUNS = tuple(Gun(*gun) for gun in CATALOGUE_GUNS)
"""These are all the stock weapons and fire modes, in the order that observations and actions use."""

_MOST_HEALTH, _MOST_ARMOUR = 199, 150
CONDITION_SIZE, WEAPONS_SIZE = 4, len(GUNS) + len(WEAPONS)
_SURROUNDINGS_SIZE = 3


class Observations:
    """An `Observations` makes one kind of observation from a tick. `space` is the Gymnasium space of its results."""

    space: Space[Any]

    def observe(self, tick: Tick) -> Any:
        """Return the observation of a tick, which is a member of `space`."""
        raise NotImplementedError

    def requests(self, tick: Tick) -> list[Command]:
        """Return the commands that ask the server for what this tick lacks, or none if it can be observed."""
        return []


class StateObservations(Observations):
    """A `StateObservations` gives the features of a coding, followed by further details if it is `rich`."""

    def __init__(self, coding: StateCoding, rich: bool) -> None:
        self._coding, self._rich = coding, rich
        size = len(coding.features) + rich * (CONDITION_SIZE + _SURROUNDINGS_SIZE + WEAPONS_SIZE)
        self.space = Box(0, 1, (size,), np.float32)

    def observe(self, tick: Tick) -> NDArray[np.float32]:
        """Return the observation of a tick, as numbers from 0 to 1."""
        state = self._coding.state(tick)
        if not self._rich:
            return np.array(state, np.float32)
        return np.array([*state, *condition(tick), *_surroundings(tick), *weapons(tick)], np.float32).clip(0, 1)


class OwnObservations(Observations):
    """An `OwnObservations` calls a user's function. For a `Box` space, that may return any sequence of numbers."""

    def __init__(self, function: Callable[[Tick], Any], space: Space[Any] | None) -> None:
        if not isinstance(space, Space):
            raise UsageError(
                "A function as the observation needs an `observation_space`, such as gymnasium.spaces.Box(0, 1, (3,))."
            )
        self._function, self.space = function, deepcopy(space)  # each agent's copy has its own seed

    def observe(self, tick: Tick) -> Any:
        """Return the function's result. Raise `UsageError` if it does not have the shape of a `Box` space."""
        observation, space = self._function(tick), self.space
        if not isinstance(space, Box):
            return observation
        numbers = np.array(observation, space.dtype)
        if numbers.shape != space.shape or np.isnan(numbers).any():  # NumPy makes NaN of None
            raise UsageError(
                f"The observation function returned {observation!r}, "
                f"but `observation_space` asks for numbers in the shape {space.shape}."
            )
        return numbers


def condition(tick: Tick) -> list[float]:
    """Return the body's health and armour as shares of their limits, and whether it is amplified and hurt."""
    return [tick.health / _MOST_HEALTH, tick.armour / _MOST_ARMOUR, tick.amplified, tick.hurt]


def weapons(tick: Tick) -> list[bool]:
    """Return whether each of `GUNS` is loaded, and then whether each weapon is in hand."""
    return [gun in tick.guns for gun in GUNS] + [key == tick.weapon for key in WEAPONS]


def _surroundings(tick: Tick) -> list[float]:
    return [
        tick.enemy is not None,
        1 if tick.distance is None else scaled(tick.distance),
        scaled(math.dist(tick.item.location, tick.location)) if tick.item else 1,
    ]
