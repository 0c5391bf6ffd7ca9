"""This module holds what the two procedural memories share: the form of their answers, and their inputs' names."""

from typing import NamedTuple

from memory.names import Elements, Names


class Choice(NamedTuple):
    """A `Choice` is the action that a procedural memory has chosen.

    Attributes:
        action: The number of the action.
        category: The number of the rule that won for this action, or None if no rule covers the state.
        value: The action's Q-value, without any bonus or noise.
        explored: Whether chance decided the choice.
    """

    action: int
    category: int | None
    value: float
    explored: bool


class Rule(NamedTuple):
    """A `Rule` is one category of a procedural memory, in the form of the paper's Table I.

    It reads: IF the state lies from `low` to `high` THEN `action` WITH `value`.

    Attributes:
        category: The number of the category in its network.
        low: The lowest value of each feature that the rule covers, from 0 to 1.
        high: The highest value of each feature that the rule covers, from 0 to 1.
        action: The number of the action.
        value: The Q-value that the rule holds.
        visits: The number of steps from which it was learned.
    """

    category: int
    low: tuple[float, ...]
    high: tuple[float, ...]
    action: int
    value: float
    visits: int


class Evidence(NamedTuple):
    """`Evidence` gives the states that a category covers, and how much experience lies behind it.

    Attributes:
        low: The lowest value of each feature that the category covers, from 0 to 1.
        high: The highest value of each feature that the category covers, from 0 to 1.
        visits: The number of steps from which it was learned.
    """

    low: tuple[float, ...]
    high: tuple[float, ...]
    visits: int


class Grounds(NamedTuple):
    """`Grounds` names the categories on which a procedural memory's choice rests.

    Attributes:
        fine: The rule that won for the state and the action, or None if no rule covers them.
        coarse: The coarse category that favours the action most, or None if there is none.
    """

    fine: Evidence | None
    coarse: Evidence | None = None


class RuleMemory:
    """A `RuleMemory` is the base of both procedural memories. It names features and actions, and counts trials."""

    def __init__(self, features: Elements, actions: Elements) -> None:
        self.feature_names, self.action_names = Names("features", features), Names("actions", actions)
        self.actions = self.action_names.size
        self.trials = 0

    def name(self, features: Elements, actions: Elements) -> None:
        """Give names to the `features` and the `actions`, of which there must be as many as before."""
        names = Names("features", features), Names("actions", actions)
        if [each.size for each in names] != [self.feature_names.size, self.actions]:
            raise ValueError(f"it must have {names[0].size} features and {names[1].size} actions")
        self.feature_names, self.action_names = names
