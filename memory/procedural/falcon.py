"""This module implements TD-FALCON (section III-E, eq. 5-8), which is fusion ART over state, action and reward."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART, check_one_hot
from memory.channels import Channel, Vector, one_hot
from memory.checks import Floats, State, number, saved, saved_array, saved_list, saved_same, subset, whole
from memory.forgetting import Forgetting
from memory.names import Arrangement, Elements
from memory.procedural.rules import Choice, Evidence, Grounds, Rule, RuleMemory

ACTION, REWARD = 1, 2  # positions of the channels
_MOST_REMEMBERED = 1024

Selection = Literal["enumerate", "direct"]
Update = Literal["averaged", "bounded"]


@dataclass(frozen=True)
class FalconSettings:
    """`FalconSettings` holds the settings of a `TDFalcon`.

    The defaults are those that learn best in a short duel. `FalconSettings.paper()` gives the paper's learner.

    Attributes:
        forgetting: The greatest number of rules, and how fast the confidence in an unused rule decays.
    """

    selection: Annotated[
        Selection,
        "With `enumerate` the actions' values are compared. `direct` is the paper's direct code access (eq. 5-6).",
    ] = "enumerate"
    rule: Annotated[
        Update, "With `averaged` each rule keeps a running mean. `bounded` is the paper's update (eq. 8 and 4)."
    ] = "averaged"
    rate: Annotated[
        float, "This is the learning rate. With the averaged rule, a rule's rate starts at 1/2 and falls to this."
    ] = 0.1
    discount: Annotated[
        float, "Later rewards are discounted by this factor per game second, or per step in the paper's preset."
    ] = 0.9
    value_range: Annotated[tuple[float, float], "These are the lowest and the highest value that a rule can hold."] = (
        -2.0,
        2.0,
    )
    initial_value: Annotated[
        float, "An action that no rule covers has this value. A higher one gets untried actions tried."
    ] = 0.0
    state_vigilance: Annotated[float, "This sets how alike the states of one rule must be, from 0 to 1."] = 0.9
    lookup_vigilance: Annotated[
        float, "A rule must match the state this well for its value to count. At 0, the nearest rule counts."
    ] = 0.0
    cue_vigilance: Annotated[float, "In direct code access, a rule must match the state this well, from 0 to 1."] = 0.25
    reward_vigilance: Annotated[
        float, "This is the vigilance of the reward channel, in direct code access and in the bounded rule."
    ] = 0.5
    alpha: Annotated[float, "This is the choice parameter of eq. 1."] = 0.1
    epsilon: Annotated[float, "This is the chance of a random action in the first trial."] = 0.2
    epsilon_decay: Annotated[float, "The chance of a random action falls by this much with each trial."] = 0.02
    epsilon_floor: Annotated[float, "The chance of a random action falls no lower than this."] = 0.02
    forgetting: Forgetting = Forgetting(capacity=4096)  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        if self.selection not in ("enumerate", "direct"):
            raise ValueError(f"selection must be 'enumerate' or 'direct', not {self.selection!r}")
        if self.rule not in ("averaged", "bounded"):
            raise ValueError(f"rule must be 'averaged' or 'bounded', not {self.rule!r}")
        vigilances = ("state_vigilance", "lookup_vigilance", "cue_vigilance", "reward_vigilance")
        for name in ("rate", "discount", "epsilon", "epsilon_decay", "epsilon_floor", *vigilances):
            number(name, getattr(self, name), 0, 1)
        low, high = (number("each end of value_range", end) for end in self.value_range)
        if low >= high:
            raise ValueError(f"value_range must give a lower value and then a higher one, not {self.value_range}")
        number("initial_value", self.initial_value, low, high)
        number("alpha", self.alpha, 0)

    @property
    def unused(self) -> list[str]:
        """Return the names of the settings that have no effect with this `selection` and `rule`."""
        if self.selection == "direct":
            return []
        return ["cue_vigilance"] if self.rule == "bounded" else ["cue_vigilance", "reward_vigilance"]

    @classmethod
    def paper(cls, **changes: Any) -> "FalconSettings":
        """Return the settings for the paper's equations, with the values that are usual for the minefield task.

        Rewards must then be from 0 (the worst) to 1 (the best). Any `changes`, given by name, replace those values.
        """
        paper = cls(
            selection="direct",
            rule="bounded",
            rate=0.5,
            value_range=(0.0, 1.0),
            initial_value=0.5,
            state_vigilance=0.25,
            epsilon=0.5,
            epsilon_decay=0.0005,
            epsilon_floor=0.005,
        )
        return replace(paper, **changes)


class TDFalcon(RuleMemory):
    """A `TDFalcon` learns which action to take in each state, by Q-learning in one fusion ART network.

    Each category of the network is a rule, which holds a range of states, an action and a value. The memory explores by
    taking a random action with the chance `epsilon`. `len(memory)` counts the rules.

    If the features and actions have names, a saved state is restored by name. An old rule then holds for any value of a
    feature that has been added since, until there are rules for that feature's particular values.

    Args:
        state_size: The number of features in a state, or their names.
        actions: The number of actions, or their names.
        settings: The way of choosing and learning, and its parameters.
        complement: Whether to complement code the state, so that a rule can hold a range of each feature.

    Attributes:
        art: The network, whose channels are named state, action and reward.
    """

    def __init__(
        self,
        state_size: Elements,
        actions: Elements,
        settings: FalconSettings | None = None,
        *,
        complement: bool = True,
    ) -> None:
        super().__init__(state_size, actions)
        self.settings = settings = settings or FalconSettings()
        size = self.feature_names.size
        alpha, reward_beta = settings.alpha, 0.0 if settings.rule == "averaged" else 1.0
        self.art = FusionART(
            [
                Channel(size, alpha, rho=settings.state_vigilance, name="state", complement=complement),
                Channel(self.actions, alpha, rho=1.0, name="action", complement=False),
                Channel(1, alpha, reward_beta, rho=settings.reward_vigilance, name="reward"),
            ],
            settings.forgetting,
        )
        self._added: list[int] = []  # the features that were added after some rules had been made
        # The winners are cached by state. Values change at every step, but winners only when a rule's box does.
        self._winners: dict[tuple[float, ...], list[int | None]] = {}
        self._covered: set[tuple[float, ...]] = set()  # each entry is a rule and a state that it has learned

    def __len__(self) -> int:
        return len(self.art)

    @property
    def epsilon(self) -> float:
        """Return the chance of a random action in the present trial."""
        start = self.settings.epsilon
        return max(start - self.settings.epsilon_decay * self.trials, min(start, self.settings.epsilon_floor))

    def end_trial(self) -> None:
        """Count a finished trial, which lowers `epsilon`."""
        self.trials += 1

    def choose(
        self,
        state: Vector,
        rng: random.Random,
        allowed: Iterable[int] | None = None,
        *,
        explore: bool = True,
        bonus: Sequence[float] | None = None,
    ) -> Choice:
        """Choose an action in a state. This never learns.

        Args:
            state: The value of each feature, from 0 to 1.
            rng: The random generator, for exploring and for settling a tie.
            allowed: The numbers of the actions to choose from, by default all.
            explore: Whether it may take a random action, with the chance `epsilon`.
            bonus: An amount for each action, which is added to its value for this choice alone. Direct code access
                cannot add one, so the actions are then enumerated.
        """
        actions = subset("action", allowed, self.actions)
        at_random = explore and len(actions) > 1 and rng.random() < self.epsilon
        if not at_random and self.settings.selection == "direct" and not bonus:
            if choice := self._access_directly(state, actions):
                return choice
            at_random = explore  # with no rule to read out, the paper explores
        rules, values = self._look_up(state, self.settings.lookup_vigilance)
        if not at_random:
            scores = np.add(values, bonus).tolist() if bonus else values
            best = max(scores[action] for action in actions)
            actions = [action for action in actions if scores[action] == best]
        action = rng.choice(actions)
        return Choice(action, rules[action], values[action], at_random)

    def values(self, state: Vector) -> list[float]:
        """Return the Q-value of every action in `state`, which has one number from 0 to 1 for each feature."""
        return self._look_up(state, self.settings.lookup_vigilance)[1]

    def grounds(self, state: Vector, choice: Choice) -> Grounds:
        """Return the rule behind a `choice` that has just been made in `state`."""
        if choice.category is None:
            return Grounds(None)
        return Grounds(Evidence(*self.art.read(choice.category)["state"], self.art.visits(choice.category)))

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
        """Learn from one step, whoever chose its action, and return the number of the rule that took it.

        Args:
            state: The state in which the action was taken, with each feature from 0 to 1.
            action: The number of the action.
            reward: The reward that the step brought.
            next_state: The state that followed, or None if the step was terminal.
            allowed: The actions that are open in the next state, by default all.
            discount: A discount that replaces the settings' for this step. Give `d ** n` for a decision that lasted `n`
                ticks.
        """
        action, reward = whole("action", action, 0, self.actions - 1), number("reward", reward)
        target = reward
        if next_state is not None:
            discount = self.settings.discount if discount is None else number("discount", discount, 0, 1)
            next_values = self.values(next_state)
            target += discount * max(next_values[a] for a in subset("action", allowed, self.actions))
        old, code = self.values(state)[action], one_hot(action, self.actions)
        if self.settings.rule == "averaged":
            return self._noted(self._average([state, code, [self._scaled(old)]], target, reward), state)
        # A terminal step stores Q = r. A TD step from the initial value would stay within the reward vigilance,
        # so that good and bad outcomes would merge in one rule.
        step = self.settings.rate * (target - old) * (1 - self._scaled(old))  # eq. 8
        value = reward if next_state is None else old + step
        return self._noted(self.art.learn([state, code, [self._scaled(value)]], reward=reward), state)

    def _noted(self, rule: int, state: Vector) -> int:
        """Drop the cached winners if learning this state can have changed the rule's box, and return the rule."""
        if self.art.visits(rule) == 1 or len(self._covered) >= _MOST_REMEMBERED:
            self._covered.clear()
        if (rule, *state) not in self._covered:
            self._covered.add((rule, *state))
            self._winners.clear()
        return rule

    def rules(self) -> list[Rule]:
        """Return every rule, in the order of their numbers."""
        return [
            Rule(j, *self.art.read(j)["state"], self._action(j), self._value(j), self.art.visits(j))
            for j in range(len(self))
        ]

    def _average(self, inputs: list[Vector], target: float, reward: float) -> int:
        """Cluster on state and action alone, then move the rule's value toward the target."""
        settings = self.settings
        # The reward channel's beta is 0, so only a new rule takes the value in the inputs.
        rule = self.art.learn(inputs, rho=(settings.state_vigilance, 1, 0), gamma=(1, 0, 0), reward=reward)
        old, rate = self._value(rule), max(settings.rate, 1 / (self.art.visits(rule) + 1))
        self.art.write(rule, REWARD, [self._scaled(old + rate * (target - old))])  # eq. 7
        return rule

    def _access_directly(self, state: Vector, actions: Sequence[int]) -> Choice | None:
        """Choose by direct code access, or return None if no rule resonates.

        The cue is the state, every allowed action and the highest reward. The winner's action is read out.
        """
        cue = [state, [float(action in actions) for action in range(self.actions)], [1.0]]
        # A rule holds one action, so it matches the cue's actions by 1 / len(actions), or not at all.
        rho = (self.settings.cue_vigilance, 1 / len(actions), self.settings.reward_vigilance)
        passing, choices = self.art.resonant(cue, rho=rho)
        if not len(passing):
            return None
        winner = int(passing[choices.argmax()])  # eq. 2
        return Choice(self._action(winner), winner, self._value(winner), False)

    def _look_up(self, state: Vector, vigilance: float) -> tuple[list[int | None], list[float]]:
        """Return the rule that wins for each action in this state, and each action's value."""
        key = (vigilance, *state)
        if (rules := self._winners.get(key)) is None:
            if len(self._winners) >= _MOST_REMEMBERED:
                self._winners.clear()
            rules = self._winners[key] = self._compete(state, vigilance)
        rewards, unknown = self.art.weights(REWARD), self.settings.initial_value
        return rules, [unknown if rule is None else self._unscaled(rewards.item(rule, 0)) for rule in rules]

    def _compete(self, state: Vector, vigilance: float) -> list[int | None]:
        rules: list[int | None] = [None] * self.actions
        passing, choices = self.art.resonant([state, None, None], rho=(0 if self._added else vigilance, 0, 0))
        if self._added:
            passes = self._match(state)[passing] >= vigilance - MATCH_TOLERANCE
            passing, choices = passing[passes], choices[passes]
        if len(passing):
            by_action = self.art.weights(ACTION).T.take(passing, axis=1) * (choices + 1)  # 0 for other actions' rules
            for action, best in enumerate(by_action.argmax(axis=1).tolist()):  # eq. 2
                if by_action[action, best]:
                    rules[action] = passing.item(best)
        return rules

    def _match(self, state: Vector) -> Floats:
        """Return each rule's match (eq. 3). A feature that was added after the rule was made matches fully."""
        low, rest = np.hsplit(self.art.weights("state"), 2)
        overlaps = np.minimum(low, state) + np.minimum(rest, np.subtract(1, state))
        overlaps[:, self._added] += (low + rest)[:, self._added] == 0
        matches: Floats = overlaps.mean(axis=1)
        return matches

    def _action(self, rule: int) -> int:
        return int(self.art.weights(ACTION)[rule].argmax())  # eq. 5-6

    def _value(self, rule: int) -> float:
        return self._unscaled(self.art.weights(REWARD).item(rule, 0))

    def _unscaled(self, weight: float) -> float:
        low, high = self.settings.value_range
        return low + (high - low) * weight

    def _scaled(self, value: float) -> float:
        low, high = self.settings.value_range
        return min(max((value - low) / (high - low), 0.0), 1.0)

    def _value_range(self) -> list[float]:
        return [float(end) for end in self.settings.value_range]

    def state(self) -> State:
        """Return a snapshot of the memory, which later learning does not change."""
        return {
            "features": self.feature_names.state(),
            "actions": self.action_names.state(),
            "added": np.array(self._added, np.int64),
            "value_range": self._value_range(),
            "trials": self.trials,
            "art": self.art.state(),
        }

    def restore(self, state: State) -> None:
        """Replace what the memory holds by a `state` that `state()` returned.

        Raises:
            ValueError: The state is damaged, or does not fit this memory's features, actions or range of values. The
                memory is then unchanged.
        """
        saved_same(state, "value_range", self._value_range())
        trials = whole("the saved number of trials", saved(state, "trials"))
        features = self.feature_names.arrangement(state.get("features"))
        actions = self.action_names.arrangement(state.get("actions"))
        if features.new and not self.art.channels[0].complement:
            raise ValueError("without complement coding, no feature can be added to saved rules")
        earlier = saved_array(state, "added", (None,), 0, features.saved - 1, np.int64) if "added" in state else ()
        art = FusionART(self.art.channels, self.settings.forgetting)
        art.restore(saved(state, "art"), [features, actions, Arrangement.same(1)])
        check_one_hot(art, "action")
        self.art, self.trials, self._winners, self._covered = art, trials, {}, set()
        self._added = [index for index, was in enumerate(features.positions) if was is None or was in earlier]

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Return a memory that holds a saved `state`, for reading its rules without its original settings."""
        art, (low, high) = FusionART.from_state(saved(state, "art")), saved_list(state, "value_range", 2)
        features, actions, _ = art.channels
        settings = FalconSettings(value_range=(low, high), initial_value=low, forgetting=art.confidence.forgetting)
        names = state.get("features") or features.size, state.get("actions") or actions.size
        memory = cls(*names, settings, complement=features.complement)
        memory.restore(state)
        return memory
