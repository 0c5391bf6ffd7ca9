"""What the two procedural memories share: their names for features and actions, and the form of their answers."""

from typing import NamedTuple

from memory.names import Elements, Names


class Choice(NamedTuple):
    """An action, the rule behind it (None if there is none), its value, and whether it was picked by chance."""

    action: int
    category: int | None
    value: float
    explored: bool


class Rule(NamedTuple):
    """IF the state lies from `low` to `high` THEN `action` WITH `value`, as in the paper's Table I."""

    category: int
    low: tuple[float, ...]
    high: tuple[float, ...]
    action: int
    value: float
    visits: int


class Evidence(NamedTuple):
    """The states that a rule covers, and the steps that it was learned from."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    visits: int


class Grounds(NamedTuple):
    """What a choice rests on: the rule for its state, and the coarse rule that this borrows from. Either may lack."""

    fine: Evidence | None
    coarse: Evidence | None = None


class RuleMemory:
    """A memory of rules over some features and actions, which counts trials."""

    def __init__(self, features: Elements, actions: Elements) -> None:
        self.feature_names, self.action_names = Names("features", features), Names("actions", actions)
        self.actions = self.action_names.size
        self.trials = 0

    def name(self, features: Elements, actions: Elements) -> None:
        """Give names to the features and the actions, of which there must be as many as before."""
        names = Names("features", features), Names("actions", actions)
        if [each.size for each in names] != [self.feature_names.size, self.actions]:
            raise ValueError(f"it must have {names[0].size} features and {names[1].size} actions")
        self.feature_names, self.action_names = names
