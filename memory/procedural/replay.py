"""Procedural memory that learns from few steps: it replays them, and its fine rules borrow from coarse ones."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from memory.art import FusionART
from memory.channels import Channel, Vector
from memory.checks import State, count, number, saved, saved_array, saved_list, subset, whole
from memory.forgetting import Forgetting
from memory.names import Elements
from memory.procedural.categories import Categories, Point
from memory.procedural.coarse import CoarseField
from memory.procedural.conversion import from_falcon
from memory.procedural.rules import Choice, Evidence, Grounds, Rule, RuleMemory
from memory.procedural.steps import LARGEST_REWARD, Step, StoredSteps
from memory.procedural.table import RuleTable

Feature = str | int
_MOST_FIELDS = 4096


@dataclass(frozen=True)
class ReplaySettings:
    """The settings of a ReplayFalcon."""

    rate: Annotated[float, "The least share of a rule's evidence that its newest step has. More forgets sooner."] = (
        0.002
    )
    discount: Annotated[float, "Of later rewards: a game second in a bot, otherwise a step."] = 0.9
    state_vigilance: Annotated[float, "How alike the states of one fine rule must be, from 0 to 1."] = 0.9
    coarse_vigilance: Annotated[float, "Likewise for a coarse rule, in the features that it looks at."] = 0.7
    borrow: Annotated[float, "What a rule borrows from coarser ones counts as so many steps."] = 40.0
    exploration: Annotated[float, "In choosing, each value gets noise of this many standard errors."] = 0.35
    steps: Annotated[int, "How many of the latest steps are replayed. Older ones stay in their rules' means."] = 2048
    replay_every: Annotated[int, "The steps from one replay to the next. The end of a trial brings one too."] = 4
    forgetting: Forgetting = Forgetting(capacity=2048)  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        for name in ("rate", "discount", "state_vigilance", "coarse_vigilance"):
            number(name, getattr(self, name), 0, 1)
        for name in ("borrow", "exploration"):
            number(name, getattr(self, name), 0, 1e9)
        for name in ("steps", "replay_every"):
            count(name, getattr(self, name))

    @property
    def unused(self) -> list[str]:
        """The settings that have no effect with these values."""
        return []


class ReplayFalcon(RuleMemory):
    """Learns which action to take in a state of values in [0, 1]. It is called as a TDFalcon is.

    Each entry of `coarse` makes a field of coarse rules: it is a feature's name or position, or a list of those. An
    empty list gives rules for any state. By default each feature has a field. A fine rule borrows the sum of what its
    coarse rules say.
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
        size = self.feature_names.size
        self._channel = Channel(size, rho=self.settings.state_vigilance, name="state", complement=complement)
        self._kept = [self._positions(each) for each in (range(size) if coarse is None else coarse)]
        whole("the number of coarse fields", len(self._kept), 1, _MOST_FIELDS)
        self._categories, self._table, self._steps = self._empty()
        self._clock = self._unreplayed = 0  # in steps

    def _positions(self, entry: Feature | Sequence[Feature]) -> list[int]:
        features = entry if isinstance(entry, list | tuple) else [entry]
        names, size = list(self.feature_names.definitions or ()), self.feature_names.size
        known: dict[object, int] = {each: k for listed in (names, range(size)) for k, each in enumerate(listed)}
        if any(each not in known for each in features):
            raise ValueError(f"coarse must list some of the features {names or list(range(size))}, not {entry!r}")
        return list(dict.fromkeys(known[each] for each in features))

    def _empty(self) -> tuple[Categories, RuleTable, StoredSteps]:
        settings = self.settings
        fields = [
            CoarseField(kept, self.actions, settings.coarse_vigilance, settings.forgetting) for kept in self._kept
        ]
        return (
            Categories(self._channel, settings.forgetting),
            RuleTable(fields, self.actions, settings.rate, settings.borrow),
            StoredSteps(settings.steps, self.actions),
        )

    def __len__(self) -> int:
        """The number of fine rules."""
        return int(np.count_nonzero(self._table.visits))

    def choose(
        self, state: Vector, rng: random.Random, allowed: Iterable[int] | None = None, *, explore: bool = True
    ) -> Choice:
        """Pick the best of the allowed actions (all by default), after noise unless `explore` is False.

        The choice counts as explored if the noise or a tie decided it.
        """
        actions, (point, category) = subset("action", allowed, self.actions), self._find(state)
        values = self._values(point, category)
        scores = plain = [values[action] for action in actions]
        if explore and (noise := self.settings.exploration) and len(actions) > 1:
            error = self._table.error
            scores = [values[action] + rng.gauss(0, noise * error(point, category, action)) for action in actions]
        best = max(scores)
        action = rng.choice([action for k, action in enumerate(actions) if scores[k] == best])
        value = values[action]
        return Choice(action, category, value, value < max(plain) or plain.count(value) > 1)

    def values(self, state: Vector) -> list[float]:
        """Q(state, a) for every action, as of the last replay."""
        return self._values(*self._find(state))

    def errors(self, state: Vector) -> list[float]:
        """The standard error of each of those values."""
        point, category = self._find(state)
        return [self._table.error(point, category, action) for action in range(self.actions)]

    def grounds(self, state: Vector, choice: Choice) -> Grounds:
        """The fine rule for this state and the chosen action, and the coarse rule that favours that action most."""
        (point, category), action = self._find(state), choice.action
        visits, fine, coarse, best, greatest = self._table.visits, None, None, None, -math.inf
        if category is not None and (own := visits.item(category, action)):
            fine = Evidence(*self._categories.span(category), own)
        for field, parent in self._table.over(point, category):
            if field.weights.item(parent, action) and (edge := field.edges.item(parent, action)) > greatest:
                best, greatest = (field, parent), edge
        if best:
            field, parent = best
            coarse = Evidence(*field.span(parent, len(point)), sum(visits[:, action][field.parents == parent].tolist()))
        return Grounds(fine, coarse)

    def _find(self, state: Vector) -> tuple[Point, int | None]:
        point = self._categories.checked(state)
        return point, self._categories.find(point)

    def _values(self, point: Point, category: int | None) -> list[float]:
        row = self._table.coarse_values(point, None) if category is None else self._table.values[category]
        values: list[float] = row.tolist()
        return values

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
        """Store one step, whoever chose it, and return its state's category. Every few steps, this replays them all.

        `next_state` is None if the step was terminal. `allowed` lists the actions open in the next state. `discount`
        replaces the settings' for this step: give d ** n for a decision that lasted n ticks.
        """
        action = whole("action", action, 0, self.actions - 1)
        reward = number("reward", reward, -LARGEST_REWARD, LARGEST_REWARD)
        point, after = self._categories.checked(state), None
        is_open: Sequence[int] = [action]
        if next_state is not None:
            discount = self.settings.discount if discount is None else number("discount", discount, 0, 1)
            after, is_open = self._categories.checked(next_state), subset("action", allowed, self.actions)
        category, _ = self._categorise(point, reward)
        following, new = (category, False) if after is None else self._categorise(after)
        if new and following == category:  # a full memory has given up the state for the next one
            return category
        if oldest := self._steps.oldest_if_full(self._table.values):
            self._table.settle(*oldest)
        visit = self._table.count(category, action, self._clock)
        self._steps.add(
            Step(category, action, visit, reward, 0 if after is None else discount or 0, following), is_open
        )
        self._clock += 1
        self._unreplayed += 1
        if self._unreplayed >= self.settings.replay_every:
            self.replay()
        return category

    def _categorise(self, point: Point, reward: float = 0.0) -> tuple[int, bool]:
        wide = self._categories.too_wide(point)
        category, new = self._categories.learn(point, reward)
        if new:
            if category < len(self._table.values):
                self._steps.forget(category, self._table.values)
            self._table.begin(category, point, wide)
        return category, new

    def replay(self) -> None:
        """Renew every value from all the stored steps. Each replay carries a reward one step further back."""
        if len(self._steps):
            self._table.replay(self._steps)
        self._unreplayed = 0

    def end_trial(self) -> None:
        """Count a trial, and replay unless that has just been done."""
        self.trials += 1
        if self._unreplayed:
            self.replay()

    def rules(self) -> list[Rule]:
        """Every fine rule, the oldest first."""
        table = self._table
        cells = sorted(map(tuple, np.argwhere(table.visits).tolist()), key=table.began.item)
        return [
            Rule(j, *self._categories.span(j), action, table.values.item(j, action), table.visits.item(j, action))
            for j, action in cells
        ]

    def state(self) -> State:
        return {
            "features": self.feature_names.state(),
            "actions": self.action_names.state(),
            "trials": self.trials,
            "clock": self._clock,
            "unreplayed": self._unreplayed,
            "categories": self._categories.state(),
            "coarse": [field.state() for field in self._table.fields],
            "table": self._table.state(),
            "steps": self._steps.state(),
        }

    def restore(self, state: State) -> None:
        """Also takes the state of a TDFalcon, whose rules keep their values and count for their visits."""
        if isinstance(state, dict) and "art" in state:
            state = from_falcon(state)
        counts = [whole(f"the saved {name}", saved(state, name)) for name in ("trials", "clock", "unreplayed")]
        features = self.feature_names.arrangement(state.get("features"))
        actions = self.action_names.arrangement(state.get("actions"))
        if features.new and not self._channel.complement:
            raise ValueError("without complement coding, no feature can be added to saved rules")
        categories, table, steps = self._empty()
        categories.load(saved(state, "categories"), [features])
        for field in table.fields:
            field.load(saved_list(state, "coarse", _MOST_FIELDS), categories, features, actions)
        table.load(saved(state, "table"), len(categories), actions)
        steps.load(saved(state, "steps"), table.visits, actions)
        self._categories, self._table, self._steps = categories, table, steps
        self.trials, self._clock, self._unreplayed = counts

    @classmethod
    def from_state(cls, state: State) -> Self:
        """A memory that holds a saved state, for reading its rules without the settings that it was made with."""
        fine = FusionART.from_state(saved(state, "categories"))
        actions = saved_array(saved(state, "table"), "values", (None, None)).shape[1]
        names = state.get("features") or fine.channels[0].size, state.get("actions") or actions
        settings = ReplaySettings(forgetting=Forgetting(capacity=max(len(fine), 1)))
        memory = cls(*names, settings, complement=fine.channels[0].complement)
        memory.restore(state)
        return memory
