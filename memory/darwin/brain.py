"""The Multilevel Darwinist Brain (section 2): imagine each action's outcome, and take the most satisfying."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from memory.checks import State, saved
from memory.darwin.model import Model, checked
from memory.darwin.networks import Floats
from memory.darwin.settings import Settings


class Forecast(NamedTuple):
    """What the models expect after each of some actions, one row an action."""

    perception: Floats
    satisfaction: Floats


class Brain:
    """World, internal and satisfaction models.

    A perception is one vector: `world` values about the surroundings, then `internal` values about the agent itself.
    The world and internal models predict how an action will change their part of the perception; the
    satisfaction model says how good a perception is. Each has memories of its own, so that a change of motivation
    leaves knowledge of the world alone.
    """

    def __init__(self, world: int, internal: int, action: int, settings: Settings | None = None, seed: int = 0) -> None:
        self._senses, self._action = world + internal, action
        seeds = np.random.SeedSequence(seed).generate_state(3).tolist()
        self.world = Model(self._senses + action, world, settings, seeds[0])
        self.internal = Model(self._senses + action, internal, settings, seeds[1])
        self.satisfaction = Model(self._senses, 1, settings, seeds[2])

    @property
    def models(self) -> dict[str, Model]:
        return {"world": self.world, "internal": self.internal, "satisfaction": self.satisfaction}

    def forecast(self, perception: ArrayLike, actions: ArrayLike) -> Forecast:
        """Predict the outcome of each action, given as rows. Never learns."""
        options = np.atleast_2d(checked("actions", actions, self._action, rows=True))
        now = np.tile(checked("perception", perception, self._senses), (len(options), 1))
        inputs = np.hstack([now, options])
        expected = now + np.hstack([self.world.predict(inputs), self.internal.predict(inputs)])
        return Forecast(expected, self.satisfaction.predict(expected)[:, 0])

    def choose(self, perception: ArrayLike, actions: ArrayLike) -> int:
        """The row of the action whose predicted satisfaction is highest."""
        return int(self.forecast(perception, actions).satisfaction.argmax())

    def learn(self, before: ArrayLike, action: ArrayLike, after: ArrayLike, satisfaction: float) -> None:
        """One iteration, on the action-perception pair that an action has just produced."""
        start = checked("before", before, self._senses)
        inputs = np.concatenate([start, checked("action", action, self._action)])
        outcome, felt = checked("after", after, self._senses), checked("satisfaction", satisfaction, 1)
        self.world.learn(inputs, (outcome - start)[: self.world.outputs])
        self.internal.learn(inputs, (outcome - start)[self.world.outputs :])
        self.satisfaction.learn(outcome, felt)

    def state(self) -> State:
        return {name: model.state() for name, model in self.models.items()}

    def restore(self, state: State) -> None:
        """Become the brain that gave the state, or raise ValueError and stay as it is."""
        restored = [Model(model.inputs, model.outputs, model.settings) for model in self.models.values()]
        for name, model in zip(self.models, restored, strict=True):
            model.restore(saved(state, name))
        self.world, self.internal, self.satisfaction = restored
