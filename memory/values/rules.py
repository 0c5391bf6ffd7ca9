"""A value memory's categories as rules, and the conversion between those and a network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memory.art import FusionART
from memory.checks import State, saved, saved_array, whole
from memory.values.coding import Options, read_values, weight_of


class ValueRule(NamedTuple):
    """IF the situation lies from `low` to `high` THEN `option` has `value`, as in the paper's Tables I and II."""

    category: int
    low: tuple[float, ...]
    high: tuple[float, ...]
    option: int
    value: float  # the mean of its own samples
    evidence: float  # the sum of their weights
    visits: int  # their number


class Grounds(NamedTuple):
    """What one estimate rests on: the rule that won, and the coarse category that favours the option most."""

    rule: ValueRule | None
    coarse: ValueRule | None


def box_of(art: FusionART, category: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return the lowest and the highest situation that a category covers, which are 0 and 1 in a feature it ignores."""
    weights = art.columns("situation")[0][:, category].tolist()
    low, rest = weights[: len(weights) // 2], weights[len(weights) // 2 :]
    return tuple(low), tuple(map(max, low, [1 - weight for weight in rest]))


def saved_rules(state: State) -> list[ValueRule]:
    """Returns every rule in a ValueMemory's state, which it reads without that memory's settings."""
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
    """Makes these rules the categories of an empty network, or raises ValueError if they do not fit it."""
    rows = []
    for rule in rules:
        option, weight = whole("a rule's option", rule.option, 0, options.count - 1), weight_of(rule.value)
        rows.append([*rule.low, *(1 - end for end in rule.high), *options.code(option), weight, 1 - weight])
    state, zeros = art.state(), np.zeros(len(rules))
    state["weights"] = np.array(rows).reshape(len(rules), state["weights"].shape[1])
    state["visits"] = np.array([rule.visits for rule in rules], np.int64)
    art.restore(state | {"confidence": {"clock": 0, "levels": zeros, "stamps": zeros}})
