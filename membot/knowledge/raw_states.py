"""This module reads the memories of a user's own bot without its code, using only the names that the file holds."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from bot.knowledge import EpisodeSummary, Rule, as_data
from memory import EpisodicMemory, FusionART, ReplayFalcon, State, TDFalcon

_LONGEST_VALUE = 60
_MOST_KEYS = 12
Read = TypeVar("Read")


def read_unnamed(states: Mapping[str, State]) -> dict[str, Any]:
    """Return what some saved states hold, in the form of `Bot.knowledge`.

    A memory that is neither procedural nor episodic gives one fact, which outlines its state.
    """
    knowledge: dict[str, list[Any]] = {}
    for name, state in states.items():
        if (procedural := procedural_in(state)) is not None:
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
    """Return the result of reading a state with `from_state`, or None if it is that of another kind of memory."""
    try:
        return from_state(state)
    except ValueError:
        return None


def procedural_in(state: State) -> TDFalcon | ReplayFalcon | None:
    """Return the FALCON memory that a state holds, or None if it is that of another kind of memory."""
    replayed = attempt(ReplayFalcon.from_state, state)
    return attempt(TDFalcon.from_state, state) if replayed is None else replayed


def feature_definitions(memory: TDFalcon | ReplayFalcon) -> dict[str, Any]:
    """Return the definition of each feature of the state by its name. Features without names are numbered."""
    return memory.feature_names.definitions or dict.fromkeys(f"state[{k}]" for k in range(memory.feature_names.size))


def action_labels(memory: TDFalcon | ReplayFalcon) -> list[str]:
    """Return the name of each action. Actions without names are numbered."""
    return list(memory.action_names.definitions or [f"action {k}" for k in range(memory.actions)])


def _rules(memory: TDFalcon | ReplayFalcon) -> list[Rule]:
    features, actions = feature_definitions(memory), action_labels(memory)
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
    """Return one line that says how much a state holds."""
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
