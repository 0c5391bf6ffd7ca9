"""The Multilevel Darwinist Brain (section 2) predicts each action's outcome, and takes the most satisfying action."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from memory.checks import State, saved
from memory.darwin.model import Model, checked
from memory.darwin.networks import Floats
from memory.darwin.settings import Settings
from memory.names import Elements, Names, joined


class Forecast(NamedTuple):
    """A `Forecast` holds what a `Brain` predicts after each of some actions.

    Attributes:
        perception: The predicted next perception, with a row for each action.
        satisfaction: The predicted satisfaction, with one value for each action.
    """

    perception: Floats
    satisfaction: Floats


class Brain:
    """A `Brain` is the Multilevel Darwinist Brain of Bellas, Becerra and Duro (section 2), a model-based learner.

    A perception is one vector: some values about the surroundings, and then some about the agent itself. The world
    model and the internal model predict how an action will change those two parts. The satisfaction model predicts how
    good a perception is. Each is an evolving `Model` with memories of its own, so that a change in what the agent wants
    leaves its knowledge of the world alone.

    If `world`, `internal` and `action` are all given as lists of names, a saved state is restored by name.

    Args:
        world: The number or the names of a perception's values about the surroundings.
        internal: The number or the names of its values about the agent.
        action: The number or the names of the values that describe an action.
        settings: The settings of all three models.
        seed: The seed of the random numbers that evolution uses.

    Attributes:
        world: The model that predicts the change in the surroundings.
        internal: The model that predicts the change in the agent.
        satisfaction: The model that predicts the satisfaction of a perception.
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
        """Return the number of samples in the world model's short-term memory."""
        return len(self.world)

    @property
    def models(self) -> dict[str, Model]:
        """Return the three models by name."""
        return {"world": self.world, "internal": self.internal, "satisfaction": self.satisfaction}

    def forecast(self, perception: ArrayLike, actions: ArrayLike) -> Forecast:
        """Predict the outcome of each of some actions. This never learns.

        Args:
            perception: The present perception.
            actions: The actions to consider, one in each row.
        """
        options = checked("actions", actions, self._action, rows=True).reshape(-1, self._action)
        now = checked("perception", perception, self._senses)
        inputs = np.empty((len(options), self._senses + self._action), np.float32)
        inputs[:, : self._senses], inputs[:, self._senses :] = now, options
        expected = now + np.concatenate([self.world.predict(inputs), self.internal.predict(inputs)], axis=1)
        return Forecast(expected, self.satisfaction.predict(expected)[:, 0])

    def choose(self, perception: ArrayLike, actions: ArrayLike) -> int:
        """Return the index of the row of `actions` that has the highest predicted satisfaction after `perception`."""
        return int(self.forecast(perception, actions).satisfaction.argmax())

    def learn(self, before: ArrayLike, action: ArrayLike, after: ArrayLike, satisfaction: float) -> None:
        """Learn from one action, by giving each model its sample and evolving it.

        Args:
            before: The perception before the action.
            action: The action that was taken.
            after: The perception after the action.
            satisfaction: How good the result was. It plays the part of a reward.
        """
        start = checked("before", before, self._senses)
        inputs = np.concatenate([start, checked("action", action, self._action)])
        outcome, felt = checked("after", after, self._senses), checked("satisfaction", satisfaction, 1)
        change = outcome - start
        self.world.learn(inputs, change[: self.world.outputs])
        self.internal.learn(inputs, change[self.world.outputs :])
        self.satisfaction.learn(outcome, felt)

    def state(self) -> State:
        """Return a snapshot of the three models, which later learning does not change."""
        return {name: model.state() for name, model in self.models.items()}

    def restore(self, state: State) -> None:
        """Replace the models by those of a saved `state`, or raise ValueError and stay unchanged."""
        restored = [Model(*shape, self.world.settings) for shape in self._shapes]
        for name, model in zip(self.models, restored, strict=True):
            model.restore(saved(state, name))
        self.world, self.internal, self.satisfaction = restored
