"""The Multilevel Darwinist Brain (section 2): imagine each action's outcome, and take the most satisfying."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from memory.checks import State, saved
from memory.darwin.model import Model, checked
from memory.darwin.networks import Floats
from memory.darwin.settings import Settings
from memory.names import Elements, Names, joined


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

    Give names in place of all three numbers, and a saved state is restored by name.
    """

    def __init__(
        self, world: Elements, internal: Elements, action: Elements, settings: Settings | None = None, seed: int = 0
    ) -> None:
        outer, inner, doing = Names("world", world), Names("internal", internal), Names("action", action)
        self._senses, self._action = outer.size + inner.size, doing.size
        inputs = joined(outer, inner, doing)
        self._shapes = (inputs, world), (inputs, internal), (joined(outer, inner), 1)
        seeds = np.random.SeedSequence(seed).generate_state(3).tolist()
        models = (Model(*shape, settings, each) for shape, each in zip(self._shapes, seeds, strict=True))
        self.world, self.internal, self.satisfaction = models

    def __len__(self) -> int:
        """The samples in the world model's short-term memory."""
        return len(self.world)

    @property
    def models(self) -> dict[str, Model]:
        return {"world": self.world, "internal": self.internal, "satisfaction": self.satisfaction}

    def forecast(self, perception: ArrayLike, actions: ArrayLike) -> Forecast:
        """Predict the outcome of each action, given as rows. Never learns."""
        options = checked("actions", actions, self._action, rows=True).reshape(-1, self._action)
        now = checked("perception", perception, self._senses)
        inputs = np.empty((len(options), self._senses + self._action), np.float32)
        inputs[:, : self._senses], inputs[:, self._senses :] = now, options
        expected = now + np.concatenate([self.world.predict(inputs), self.internal.predict(inputs)], axis=1)
        return Forecast(expected, self.satisfaction.predict(expected)[:, 0])

    def choose(self, perception: ArrayLike, actions: ArrayLike) -> int:
        """The row of the action whose predicted satisfaction is highest."""
        return int(self.forecast(perception, actions).satisfaction.argmax())

    def learn(self, before: ArrayLike, action: ArrayLike, after: ArrayLike, satisfaction: float) -> None:
        """One iteration, on the action-perception pair that an action has just produced."""
        start = checked("before", before, self._senses)
        inputs = np.concatenate([start, checked("action", action, self._action)])
        outcome, felt = checked("after", after, self._senses), checked("satisfaction", satisfaction, 1)
        change = outcome - start
        self.world.learn(inputs, change[: self.world.outputs])
        self.internal.learn(inputs, change[self.world.outputs :])
        self.satisfaction.learn(outcome, felt)

    def state(self) -> State:
        return {name: model.state() for name, model in self.models.items()}

    def restore(self, state: State) -> None:
        """Become the brain that gave the state, or raise ValueError and stay as it is."""
        restored = [Model(*shape, self.world.settings) for shape in self._shapes]
        for name, model in zip(self.models, restored, strict=True):
            model.restore(saved(state, name))
        self.world, self.internal, self.satisfaction = restored
