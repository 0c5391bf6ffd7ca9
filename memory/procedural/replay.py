"""This module implements a procedural memory that learns from few steps, by Q-learning with experience replay."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray

from memory.channels import Vector
from memory.checks import Floats, State, count, number, saved, subset, whole
from memory.forgetting import Forgetting
from memory.names import Elements
from memory.procedural.rules import Choice, Evidence, Grounds, Rule, RuleMemory
from memory.procedural.saved import experience_in
from memory.procedural.steps import Step, StoredSteps
from memory.values.coding import value_of
from memory.values.memory import LARGEST_VALUE, ValueMemory, ValueSettings, layers_for
from memory.values.reading import Reading

Feature = str | int


@dataclass(frozen=True)
class ReplaySettings:
    """`ReplaySettings` holds the settings of a `ReplayFalcon`.

    Attributes:
        forgetting: The greatest number of rules, and how fast the confidence in an unused rule decays.
    """

    rate: Annotated[float, "This is the minimum learning rate of a rule. With a higher one, it forgets sooner."] = 0.002
    discount: Annotated[
        float, "Later rewards are discounted by this factor: per game second in a bot, otherwise per step."
    ] = 0.9
    state_vigilance: Annotated[float, "This sets how alike the states of one rule must be, from 0 to 1."] = 0.9
    coarse_vigilance: Annotated[
        float, "This sets how alike the states of one coarse category must be, from 0 to 1."
    ] = 0.7
    borrow: Annotated[
        float, "An estimate borrowed from coarser categories counts as this many steps against a category's own."
    ] = 40.0
    exploration: Annotated[float, "To explore, the memory adds noise of this many standard errors to each value."] = (
        0.35
    )
    steps: Annotated[
        int, "This many of the latest steps are kept for replay. Older ones still count in their rules."
    ] = 2048
    replay_every: Annotated[int, "A batch is replayed after this many steps, and also at the end of each trial."] = 4
    batch: Annotated[int, "One replay presents this many stored steps to the networks."] = 48
    forgetting: Forgetting = Forgetting(capacity=4096)  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        for name in ("rate", "discount", "state_vigilance", "coarse_vigilance"):
            number(name, getattr(self, name), 0, 1)
        for name in ("borrow", "exploration"):
            number(name, getattr(self, name), 0, 1e9)
        for name in ("steps", "replay_every", "batch"):
            count(name, getattr(self, name))

    @property
    def unused(self) -> list[str]:
        """Return the names of the settings that have no effect. There are none, unlike in `FalconSettings`."""
        return []


class ReplayFalcon(RuleMemory):
    """A `ReplayFalcon` learns which action to take in each state, by Q-learning in a value memory.

    It keeps its latest steps, and replays them in batches to bring their targets up to date. It explores by adding
    noise to each value, in proportion to that value's standard error. It is called in the same way as a `TDFalcon`.

    Args:
        state_size: The number of features in a state, or their names.
        actions: The number of actions, or their names.
        settings: The parameters of learning, exploration and replay.
        coarse: The kinds of coarse category. Each entry is a feature, given by name or position, or a list of features.
            An empty list gives categories that hold in any state. By default each feature has an entry.
        complement: This has no effect, since states are always complement coded. It is accepted so that the memory can
            be made with the same arguments as a `TDFalcon`.

    Attributes:
        network: The `ValueMemory` that holds the Q-values. Its options are the actions.
    """

    def __init__(
        self,
        state_size: Elements,
        actions: Elements,
        settings: ReplaySettings | None = None,
        *,
        coarse: Sequence[Feature | Sequence[Feature]] | None = None,
        complement: bool = True,
    ) -> None:
        super().__init__(state_size, actions)
        self.settings = settings or ReplaySettings()
        self._kinds = [self._positions(each) for each in (range(self.feature_names.size) if coarse is None else coarse)]
        whole("the number of coarse fields", len(self._kinds), 1, 4096)
        self.network, self._steps = self._empty()
        self._unreplayed = 0  # the steps since the last replay
        self._latest: tuple[Vector, Choice, Reading, int] | None = None  # what `grounds` needs of the last choice

    def _positions(self, entry: Feature | Sequence[Feature]) -> list[int]:
        features = entry if isinstance(entry, list | tuple) else [entry]
        names, size = list(self.feature_names.definitions or ()), self.feature_names.size
        known: dict[object, int] = {each: k for listed in (names, range(size)) for k, each in enumerate(listed)}
        if any(each not in known for each in features):
            raise ValueError(f"coarse must list some of the features {names or list(range(size))}, not {entry!r}")
        return list(dict.fromkeys(known[each] for each in features))

    def _empty(self) -> tuple[ValueMemory, StoredSteps]:
        own, size = self.settings, self.feature_names.size
        settings = ValueSettings(own.state_vigilance, own.coarse_vigilance, own.borrow, own.rate, own.forgetting)
        network = ValueMemory(size, self.actions, settings, layers_for(self._kinds, [0], settings))
        return network, StoredSteps(own.steps, size, self.actions)

    def __len__(self) -> int:
        """Return the number of rules."""
        return len(self.network)

    def choose(
        self,
        state: Vector,
        rng: random.Random,
        allowed: Iterable[int] | None = None,
        *,
        explore: bool = True,
        bonus: Sequence[float] | None = None,
    ) -> Choice:
        """Choose the best allowed action in a state. This never learns.

        The choice counts as explored if the noise or a tie decided it.

        Args:
            state: The value of each feature, from 0 to 1.
            rng: The random generator, for exploring and for settling a tie.
            allowed: The numbers of the actions to choose from, by default all.
            explore: Whether to add the exploration noise to the values.
            bonus: An amount for each action, which is added to its value for this choice alone.
        """
        actions = subset("action", allowed, self.actions)
        reading = self.network.read(state, actions)
        values = reading.values[0].tolist()
        scores = plain = (
            [value + bonus[action] for value, action in zip(values, actions, strict=True)] if bonus else values
        )
        if explore and (noise := self.settings.exploration) and len(actions) > 1:
            errors = reading.errors[0].tolist()
            scores = [score + rng.gauss(0, noise * error) for score, error in zip(plain, errors, strict=True)]
        best = max(scores)
        k = rng.choice([k for k, score in enumerate(scores) if score == best])
        explored = plain[k] < max(plain) or plain.count(plain[k]) > 1
        choice = Choice(actions[k], reading.rule(k), values[k], explored)
        self._latest = state, choice, reading, k
        return choice

    def values(self, state: Vector) -> list[float]:
        """Return the Q-value of every action in `state`, which has one number from 0 to 1 for each feature."""
        return self.network.values(state)

    def errors(self, state: Vector) -> list[float]:
        """Return the standard error of the Q-value of every action in `state`."""
        errors: list[float] = self.network.read(state).errors[0].tolist()
        return errors

    def grounds(self, state: Vector, choice: Choice) -> Grounds:
        """Return the rule behind a `choice` in `state`, and the coarse category that favours its action most."""
        if self._latest and self._latest[0] is state and self._latest[1] is choice:
            reading, column = self._latest[2:]
        else:
            reading, column = self.network.read(state, [choice.action]), 0
        return Grounds(*[each and Evidence(each.low, each.high, each.visits) for each in reading.grounds(column)])

    def learn(
        self,
        state: Vector,
        action: int,
        reward: float,
        next_state: Vector | None,
        *,
        allowed: Iterable[int] | None = None,
        discount: float | None = None,
    ) -> int:
        """Learn and store one step, whoever chose its action, and return the number of the rule that took it.

        After every `replay_every` steps, this also replays a batch of stored steps.

        Args:
            state: The state in which the action was taken, with each feature from 0 to 1.
            action: The number of the action.
            reward: The reward that the step brought.
            next_state: The state that followed, or None if the step was terminal.
            allowed: The actions that are open in the next state, by default all.
            discount: A discount that replaces the settings' for this step. Give `d ** n` for a decision that lasted `n`
                ticks.
        """
        action = whole("action", action, 0, self.actions - 1)
        target = reward = number("reward", reward, -LARGEST_VALUE, LARGEST_VALUE)
        self._latest = None
        if next_state is None:
            discount, following, is_open = 0.0, self.network.checked(state), [True] * self.actions
        else:
            discount = self.settings.discount if discount is None else number("discount", discount, 0, 1)
            following, actions = self.network.checked(next_state), subset("action", allowed, self.actions)
            is_open = [each in actions for each in range(self.actions)]
            target = self._targets(reward, discount, np.array([following]), np.array(is_open)).item()
        rule = self.network.learn(state, action, target, fit=False)
        if (visit := self.network.art.visits(rule)) == 1:  # a new rule may have a forgotten rule's number
            self._steps["visit"][self._steps["rule"] == rule] = 0
        self._steps.add(Step(rule, visit, reward, discount, target, following, is_open))
        self._unreplayed += 1
        if self._unreplayed >= self.settings.replay_every:
            self.replay()
        return rule

    def _targets(
        self, rewards: float | Floats, discounts: float | Floats, following: Floats, is_open: NDArray[np.bool_]
    ) -> Floats:
        """Return each reward plus the discounted value of the best action that was open in the next state (eq. 7)."""
        values = self.network.read_many(following, np.arange(self.actions)).values
        # The value is kept within the range of the rules' means. A sum of coarse categories can exceed every rule, and
        # replays could then raise it without end.
        lowest = highest = 0.0
        if len(weights := self.network.art.first_weights("value")):
            lowest, highest = min(value_of(weights[weights.argmin()]), 0), max(value_of(weights[weights.argmax()]), 0)
        best = np.minimum(np.maximum.reduce(values, axis=1, initial=lowest, where=is_open), highest)
        targets: Floats = np.minimum(np.maximum(rewards + discounts * best, -LARGEST_VALUE), LARGEST_VALUE)
        return targets

    def replay(self) -> None:
        """Work out new targets for a batch of stored steps, correct their rules, and fit the coarse categories."""
        steps, network, self._unreplayed, self._latest = self._steps, self.network, 0, None
        if len(batch := steps.next_batch(self.settings.batch)):
            targets = self._targets(*(steps[field][batch] for field in ("reward", "discount", "following", "open")))
            rules = steps["rule"][batch]
            later = np.array([network.art.visits(rule) for rule in rules.tolist()]) - steps["visit"][batch]
            network.revise(rules, (1 - self.settings.rate) ** later * (targets - steps["target"][batch]))
            steps["target"][batch] = targets
        network.fit()

    def end_trial(self) -> None:
        """Count a finished trial, and replay a batch if any step has been learned since the last replay."""
        self.trials += 1
        if self._unreplayed:
            self.replay()

    def rules(self) -> list[Rule]:
        """Return every rule, in the order of their numbers. A rule's value is the mean of its own steps' targets."""
        return [Rule(*rule[:5], rule.visits) for rule in self.network.rules()]

    def state(self) -> State:
        """Return a snapshot of the memory and its stored steps, which later learning does not change."""
        return {
            "features": self.feature_names.state(),
            "actions": self.action_names.state(),
            "trials": self.trials,
            "unreplayed": self._unreplayed,
            "values": self.network.state(),
            "steps": self._steps.state(),
        }

    def restore(self, state: State) -> None:
        """Replace what the memory holds by a `state` that `state()` returned.

        The state of a `TDFalcon`, or one from an earlier version of the memory file, is accepted too. Its rules keep
        their values and visits.

        Raises:
            ValueError: The state is damaged, or does not fit this memory's features or actions. The memory is then
                unchanged.
        """
        trials = whole("the saved number of trials", saved(state, "trials"))
        unreplayed = whole("the saved steps since a replay", state.get("unreplayed", 0))
        features = self.feature_names.arrangement(state.get("features"))
        actions = self.action_names.arrangement(state.get("actions"))
        network, steps = self._empty()
        if "values" in state and features.unchanged and actions.unchanged:
            network.restore(state["values"])
            steps.load(saved(state, "steps"), [network.art.visits(rule) for rule in range(len(network))])
        else:
            experience = experience_in(state).arranged(features, actions)
            network.fill(experience.rules, experience.spread)
            for step in experience.steps:
                steps.add(step)
        self.network, self._steps, self.trials, self._unreplayed = network, steps, trials, unreplayed
        self._latest = None

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Return a memory that holds a saved `state`, for reading its rules without its original settings."""
        experience = experience_in(state)
        names = state.get("features") or experience.features, state.get("actions") or experience.actions
        memory = cls(*names, ReplaySettings(forgetting=Forgetting(capacity=len(experience.rules) + 1)))
        memory.restore(state)
        return memory
