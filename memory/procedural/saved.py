"""This module reads the rules and steps in a procedural memory's saved state, of any kind and version.

It does not need the settings with which the state was saved.
"""

import math
from typing import NamedTuple

import numpy as np

from memory.art import FusionART
from memory.checks import LARGEST_COUNT, State, number, saved, saved_array, whole
from memory.names import Arrangement
from memory.procedural.falcon import ACTION, TDFalcon
from memory.procedural.steps import Step, StoredSteps
from memory.values.memory import LARGEST_VALUE
from memory.values.rules import ValueRule, saved_rules

# A value in version 2 had by default borrowed this many steps of evidence. They count as the rule's own.
_BORROWED = 40.0


class Experience(NamedTuple):
    """`Experience` holds a procedural memory's rules, its stored steps (oldest first) and the spread of its targets."""

    features: int
    actions: int
    rules: list[ValueRule]
    steps: list[Step]
    spread: float

    def arranged(self, features: Arrangement, actions: Arrangement) -> "Experience":
        """Return a copy with the features and actions in their present order.

        A rule holds for any value of a feature that is new.
        """
        if (features.saved, actions.saved) != (self.features, self.actions):
            raise ValueError(
                f"it was saved with {self.features} features and {self.actions} actions, "
                f"but this memory has {features.saved} and {actions.saved}"
            )
        rules = [
            rule._replace(
                low=tuple(features.apply(np.array(rule.low), 0.0).tolist()),
                high=tuple(features.apply(np.array(rule.high), 1.0).tolist()),
                option=actions.positions.index(rule.option),
            )
            for rule in self.rules
        ]
        steps = [
            step._replace(
                following=features.apply(np.array(step.following), 0.5).tolist(),
                open=actions.apply(np.array(step.open)).tolist(),
            )
            for step in self.steps
        ]
        return Experience(len(features.positions), len(actions.positions), rules, steps, self.spread)


def experience_in(state: State) -> Experience:
    """Read the saved state of a `ReplayFalcon` or a `TDFalcon`, and raise ValueError for any other."""
    if isinstance(state, dict) and "art" in state:
        return _of_td_falcon(state)
    return _of_version_2(state) if isinstance(state, dict) and "table" in state else _of_replay_falcon(state)


def _of_replay_falcon(state: State) -> Experience:
    values = saved(state, "values")
    rules, (situation, option, _) = saved_rules(values), FusionART.from_state(values["rules"]).channels
    steps = StoredSteps(LARGEST_COUNT, situation.size, option.size)
    steps.load(saved(state, "steps"), [rule.visits for rule in rules])
    listed = list(map(Step, *(steps[field].tolist() for field in Step._fields)))
    spread = math.sqrt(number("the saved variance", saved(values, "variance"), 0))
    return Experience(situation.size, option.size, rules, listed, spread)


def _of_td_falcon(state: State) -> Experience:
    falcon = TDFalcon.from_state(state)
    rules = [ValueRule(*rule[:5], evidence=rule.visits, visits=rule.visits) for rule in falcon.rules()]
    return Experience(falcon.art.channels[0].size, falcon.art.channels[ACTION].size, rules, [], 0.0)


def _of_version_2(state: State) -> Experience:
    """Read a state from version 2 of the memory file.

    That version had categories of states alone, and a table of values by category and action.
    """
    art, table, old = FusionART.from_state(saved(state, "categories")), saved(state, "table"), saved(state, "steps")
    values = saved_array(table, "values", (len(art), None), -LARGEST_VALUE, LARGEST_VALUE)
    visits, began = (saved_array(table, name, values.shape, 0, dtype=np.int64) for name in ("visits", "began"))
    cells = sorted(map(tuple, np.argwhere(visits).tolist()), key=began.item)
    boxes = [next(iter(art.read(category).values())) for category in range(len(art))]
    rules = [
        ValueRule(k, *boxes[cell[0]], cell[1], values.item(cell), visits.item(cell) + _BORROWED, visits.item(cell))
        for k, cell in enumerate(cells)
    ]
    is_open = saved_array(old, "open", (None, values.shape[1]), dtype=np.bool_)
    size, numbers = len(is_open), {cell: k for k, cell in enumerate(cells)}
    category, action, visit = (
        saved_array(old, key, (size,), 0, dtype=np.int64) for key in ("category", "action", "visit")
    )
    following = saved_array(old, "following", (size,), 0, len(art) - 1, np.int64)
    reward, discount = saved_array(old, "reward", (size,)), saved_array(old, "discount", (size,), 0, 1)
    steps = []
    for k in np.roll(np.arange(size), -whole("the saved oldest step", saved(old, "oldest"))).tolist():
        if (rule := numbers.get((category[k], action[k]))) is not None and is_open[k].any():
            target = reward[k] + discount[k] * values[following[k], is_open[k]].max()
            after = boxes[following[k]].centre
            steps.append(
                Step(rule, min(visit[k], rules[rule].visits), reward[k], discount[k], target, after, is_open[k])
            )
    spread = number("the saved spread", saved(table, "spread"), 0, LARGEST_VALUE)
    return Experience(art.channels[0].size, values.shape[1], rules, steps, spread)
