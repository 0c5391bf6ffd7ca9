"""What an agent observes and how it acts. By default these are the state and the behaviours of MemBot's learners."""

import math
from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space
from numpy.typing import NDArray

from bot import Gun, Tick
from bot.decision import AnyBehaviour
from bot.learning.distance import scaled
from mapdata.catalogue import GUNS as CATALOGUE_GUNS
from mapdata.catalogue import WEAPONS
from mapdata.games import Game
from membot.envs.agent import Agent
from membot.envs.coding import coding_for
from membot.errors import UsageError

Observation = NDArray[np.float32]
ObservationKind = Literal["membot", "rich"]

GUNS = tuple(Gun(*gun) for gun in CATALOGUE_GUNS)
"""Every stock weapon and fire mode, in the order of the second part of an action."""

_MOST_HEALTH, _MOST_ARMOUR = 199, 150
_DETAILS = 7


class BehaviourAndGun(MultiDiscrete):
    """Its `sample` also takes a mask that is one array, with a row for each part, padded with zeros.

    Vector environments stack such masks as numbers, which they cannot do with a tuple of arrays.
    """

    def sample(self, mask: Any = None, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(mask, np.ndarray):
            mask = tuple(row[:size] for row, size in zip(mask, self.nvec, strict=True))
        return super().sample(mask, *arguments, **keywords)


class Spaces:
    def __init__(self, observation: ObservationKind, choose_weapon: bool, game: Game = "deathmatch") -> None:
        if observation not in ("membot", "rich"):
            raise UsageError(f"There is no observation {observation!r}. Choose 'membot' or 'rich'.")
        self._coding = coding_for(game)
        self._behaviours = self._coding.behaviours
        self._rich, self._choose_weapon = observation == "rich", choose_weapon
        size = len(self._coding.features) + self._rich * (_DETAILS + len(GUNS) + len(WEAPONS))
        self.observations = Box(0, 1, (size,), np.float32)
        self.actions: Space[Any] = (
            BehaviourAndGun([len(self._behaviours), len(GUNS)]) if choose_weapon else Discrete(len(self._behaviours))
        )

    def observe(self, tick: Tick) -> Observation:
        values = [*self._coding.cue(tick), *(_details(tick) if self._rich else ())]
        return np.array(values, np.float32).clip(0, 1)

    def mask(self, tick: Tick) -> NDArray[np.int8]:
        """In the form that the action space's `sample` takes."""
        allowed = self._coding.allowed(tick)
        behaviours = np.array([behaviour in allowed for behaviour in self._behaviours], np.int8)
        if not self._choose_weapon:
            return behaviours
        rows = np.zeros((2, len(GUNS)), np.int8)
        rows[0, : len(self._behaviours)], rows[1] = behaviours, [gun in tick.guns for gun in GUNS]
        return rows

    def read(self, action: Any) -> tuple[AnyBehaviour, Gun | None]:
        numbers = np.asarray(action)
        if numbers.dtype.kind not in "iu" or not self.actions.contains(numbers.astype(np.int64)):
            raise UsageError(f"{action!r} is not an action. Give a member of the action space, {self.actions}.")
        if self._choose_weapon:
            return self._behaviours[numbers[0]], GUNS[numbers[1]]
        return self._behaviours[int(numbers)], None

    def result(self, agent: Agent, outcome: int, broken_off: str) -> tuple[Observation, float, dict[str, Any]]:
        """A step's observation, reward and info."""
        reward, seconds = agent.collect()
        info = {"action_mask": self.mask(agent.last_tick), "seconds": seconds, "outcome": outcome}
        return self.observe(agent.last_tick), reward, info | ({"truncated_because": broken_off} if broken_off else {})


def _details(tick: Tick) -> list[float]:
    return [
        tick.health / _MOST_HEALTH,
        tick.armour / _MOST_ARMOUR,
        tick.amplified,
        tick.hurt,
        tick.enemy is not None,
        1 if tick.distance is None else scaled(tick.distance),
        scaled(math.dist(tick.item.location, tick.location)) if tick.item else 1,
        *(gun in tick.guns for gun in GUNS),
        *(key == tick.weapon for key in WEAPONS),
    ]
