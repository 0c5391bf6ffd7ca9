"""This module presents a value memory's categories as rules, and converts between rules and a network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memory.art import FusionART
from memory.checks import State, saved, saved_array, whole
from memory.values.coding import Options, read_values, weight_of


class ValueRule(NamedTuple):
    """A `ValueRule` is one category of a `ValueMemory`, in the form of the paper's Tables I and II.

    It reads: IF the situation lies from `low` to `high` THEN `option` has `value`.

    Attributes:
        category: The number of the category in its network.
        low: The lowest value of each feature that the rule covers, from 0 to 1.
        high: The highest value of each feature that the rule covers, from 0 to 1.
        option: The number of the option.
        value: The mean of the rule's own samples, without anything that it borrows.
        evidence: The sum of those samples' weights, less what has been forgotten.
        visits: The number of those samples.
    """

    category: int
    low: tuple[float, ...]
    high: tuple[float, ...]
    option: int
    value: float
    evidence: float
    visits: int


class Grounds(NamedTuple):
    """`Grounds` names the categories on which one estimate of a `ValueMemory` rests.

    Attributes:
        rule: The rule that won, or None if no rule resonated.
        coarse: The winning coarse category that favours the option most, or None if none has evidence. Its `value` is
            what it adds to the estimate or, in a proportional memory, to the estimate's logarithm.
    """

    rule: ValueRule | None
    coarse: ValueRule | None


def box_of(art: FusionART, category: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return the lowest and the highest situation that a category covers, which are 0 and 1 in a feature it ignores."""
    weights = art.columns("situation")[0][:, category].tolist()
    low, rest = weights[: len(weights) // 2], weights[len(weights) // 2 :]
    return tuple(low), tuple(map(max, low, [1 - weight for weight in rest]))


def saved_rules(state: State) -> list[ValueRule]:
    """Return every rule in the saved state of a `ValueMemory`. This does not need that memory's settings."""
    art, traits = FusionART.from_state(saved(state, "rules")), saved(state, "traits")
    names = [channel.name for channel in art.channels]
    if names != ["situation", "option", "value"] or not isinstance(traits, list) or not 0 < len(traits) <= 8:
        raise ValueError("the saved channels are not those of a value memory")
    if sum(whole("a saved trait's size", size, 1) for size in traits) != art.channels[1].size:
        raise ValueError("the saved traits do not fit the saved options")
    options, values = Options(traits).of_categories(art).tolist(), read_values(art).round(12).tolist()
    evidence = saved_array(state, "evidence", (len(art),), 0, 1e18).tolist()
    return [
        ValueRule(j, *art.read(j)["situation"], options[j], values[j], evidence[j], art.visits(j))
        for j in range(len(art))
    ]


def load_rules(art: FusionART, options: Options, rules: Sequence[ValueRule]) -> None:
    """Make these rules the categories of an empty network, or raise ValueError if they do not fit it."""
    rows = []
    for rule in rules:
        option, weight = whole("a rule's option", rule.option, 0, options.count - 1), weight_of(rule.value)
        rows.append([*rule.low, *(1 - end for end in rule.high), *options.code(option), weight, 1 - weight])
    state, zeros = art.state(), np.zeros(len(rules))
    state["weights"] = np.array(rows).reshape(len(rules), state["weights"].shape[1])
    state["visits"] = np.array([rule.visits for rule in rules], np.int64)
    art.restore(state | {"confidence": {"clock": 0, "levels": zeros, "stamps": zeros}})
