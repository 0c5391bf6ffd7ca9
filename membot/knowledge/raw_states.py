"""Reads the memories of a user's own bot without its code, and so with only the names that the file holds."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from bot.knowledge import EpisodeSummary, Rule, as_data
from memory import EpisodicMemory, FusionART, ReplayFalcon, State, TDFalcon

_LONGEST_VALUE = 60
_MOST_KEYS = 12
Read = TypeVar("Read")


def read_unnamed(states: Mapping[str, State]) -> dict[str, Any]:
    """In the form of `Bot.knowledge`, with a fact for each memory that is neither procedural nor episodic."""
    knowledge: dict[str, list[Any]] = {}
    for name, state in states.items():
        procedural: TDFalcon | ReplayFalcon | None = attempt(ReplayFalcon.from_state, state)
        if procedural is not None or (procedural := attempt(TDFalcon.from_state, state)) is not None:
            knowledge.setdefault("rules", []).extend(_rules(procedural))
        elif (episodic := attempt(EpisodicMemory.from_state, state)) is not None:
            knowledge.setdefault("episodes", []).extend(
                EpisodeSummary(episode=number, events=len(episodic.playback(number)), summary=f"in {name}")
                for number in episodic.episodes()
            )
        else:
            knowledge.setdefault("facts", []).append(f"{name}: {_outline(state)}")
    return as_data(knowledge)


def attempt(from_state: Callable[[State], Read], state: State) -> Read | None:
    """None if the state is that of another kind of memory."""
    try:
        return from_state(state)
    except ValueError:
        return None


def _rules(memory: TDFalcon | ReplayFalcon) -> list[Rule]:
    features = memory.feature_names.definitions or [f"state[{k}]" for k in range(memory.feature_names.size)]
    actions = list(memory.action_names.definitions or [f"action {k}" for k in range(memory.actions)])
    rules = []
    for rule in sorted(memory.rules(), key=lambda rule: -rule.visits):
        phrases = [
            f"{feature} is {low:.3g}" + ("" if high - low < 1e-6 else f" to {high:.3g}")
            for feature, low, high in zip(features, rule.low, rule.high, strict=True)
            if high - low < 1
        ]
        rules.append(
            Rule(", and ".join(phrases) or "anything", actions[rule.action], round(rule.value, 3), rule.visits)
        )
    return rules


def _outline(value: object, nested: bool = False) -> str:
    """One line that says how much a state holds."""
    if isinstance(value, np.ndarray):
        return f"{' x '.join(map(str, value.shape))} numbers"
    if isinstance(value, dict) and (network := attempt(FusionART.from_state, value)) is not None:
        return f"a network of {len(network)} categories"
    if isinstance(value, dict) and not nested and 0 < len(value) <= _MOST_KEYS:
        return "; ".join(f"{key} = {_outline(each, nested=True)}" for key, each in value.items())
    text = repr(value)
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{len(value)} entries" if isinstance(value, dict | list) else text[:_LONGEST_VALUE] + "..."
