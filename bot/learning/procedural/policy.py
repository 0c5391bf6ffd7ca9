"""This module sums up what a procedural memory chooses in each kind of state."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bot.knowledge import Policy
from bot.learning.state import StateCoding
from memory import ReplayFalcon, Rule, TDFalcon

_RULES_ASKED = 120  # only this many of the most visited rules are used


def policy_of(memory: TDFalcon | ReplayFalcon, coding: StateCoding, rules: Sequence[Rule]) -> list[Policy]:
    """Ask the memory for its choice at the centre of each rule, and sum up the answers for each kind of state.

    Rules are of one kind if they agree in the features that have levels. Only the options that have been tried in a
    kind take part. `rules` must have the most visited first.
    """
    levelled = [k for k, feature in enumerate(coding.features) if hasattr(feature, "levels")]
    kinds: defaultdict[tuple[float, ...], list[Rule]] = defaultdict(list)
    for rule in rules[:_RULES_ASKED]:
        kinds[tuple(end[k] for end in (rule.low, rule.high) for k in levelled)].append(rule)
    policy, rng = [], random.Random(0)
    for alike in kinds.values():
        tried, winners = {rule.action for rule in alike}, defaultdict(list)
        for rule in alike:
            winners[memory.choose(_centre(rule), rng, tried, explore=False).action].append(rule)
        shown = levelled + _most_different_measure(list(winners.values()), levelled)
        for action, won in winners.items():
            low, high = [0.0] * len(coding.features), [1.0] * len(coding.features)
            for k in shown:
                ends = [end[k] for rule in won for end in ((rule.low, rule.high) if k in levelled else [_centre(rule)])]
                low[k], high[k] = min(ends), max(ends)
            policy.append(
                Policy(coding.describe(low, high), coding.behaviour_names[action], sum(r.visits for r in won))
            )
    return policy


def _centre(rule: Rule) -> list[float]:
    return [(low + high) / 2 for low, high in zip(rule.low, rule.high, strict=True)]


def _most_different_measure(groups: list[list[Rule]], levelled: list[int]) -> list[int]:
    """Return a list of the position of the measure in which the groups of rules differ most, if any differs."""
    spreads = np.ptp([np.mean([_centre(rule) for rule in group], axis=0) for group in groups], axis=0)
    spreads[levelled] = 0
    return [int(spreads.argmax())] if spreads.any() else []
