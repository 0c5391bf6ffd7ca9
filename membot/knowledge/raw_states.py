"""Reads the memories of a user's own bot without its code, and so without its words for states and actions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from memory import EpisodicMemory, EpisodicSettings, FalconSettings, Forgetting, State, TDFalcon

_OTHER_SHAPE = (KeyError, TypeError, ValueError)
_LONGEST_VALUE = 60
_MOST_KEYS = 12


def read_unnamed(states: Mapping[str, State]) -> dict[str, Any]:
    """In the form of `Bot.knowledge`, with a fact for each memory that is neither procedural nor episodic."""
    knowledge: dict[str, list[Any]] = {}
    for name, state in states.items():
        if (procedural := _procedural_memory(state)) is not None:
            knowledge.setdefault("rules", []).extend(_rules(procedural))
        elif (episodic := episodic_memory(state)) is not None:
            knowledge.setdefault("episodes", []).extend(
                {"episode": number, "events": len(episodic.playback(number)), "summary": f"in {name}"}
                for number in episodic.episodes()
            )
        else:
            knowledge.setdefault("facts", []).append(f"{name}: {_outline(state)}")
    return knowledge


def episodic_memory(state: State) -> EpisodicMemory | None:
    try:
        settings = EpisodicSettings(forgetting=Forgetting(capacity=len(state["lengths"]) + 1))
        memory = EpisodicMemory(state["fields"], settings)
        memory.restore(state)
    except _OTHER_SHAPE:
        return None
    return memory


def _procedural_memory(state: State) -> TDFalcon | None:
    try:
        (_, size, width), (_, actions, _), _ = state["art"]["channels"]
        rules, columns = np.shape(state["art"]["weights"])
        if size + actions > columns:
            return None
        settings = FalconSettings(
            value_range=tuple(state["value_range"]),
            initial_value=state["value_range"][0],
            forgetting=Forgetting(capacity=rules + 1),
        )
        memory = TDFalcon(size, actions, settings, complement=width > size)
        memory.restore(state)
    except _OTHER_SHAPE:
        return None
    return memory


def _rules(memory: TDFalcon) -> list[dict[str, Any]]:
    rules = []
    for rule in sorted(memory.rules(), key=lambda rule: -rule.visits):
        phrases = [
            f"state[{index}] is {low:.3g}" + ("" if high - low < 1e-6 else f" to {high:.3g}")
            for index, (low, high) in enumerate(zip(rule.low, rule.high, strict=True))
            if high - low < 1
        ]
        condition, action = ", and ".join(phrases) or "anything", f"action {rule.action}"
        rules.append({"if": condition, "then": action, "value": round(rule.value, 3), "visits": rule.visits})
    return rules


def _outline(value: object, nested: bool = False) -> str:
    """One line that says how much a state holds."""
    if isinstance(value, np.ndarray):
        return f"{' x '.join(map(str, value.shape))} numbers"
    if isinstance(value, dict) and isinstance(value.get("visits"), np.ndarray) and "channels" in value:
        return f"a network of {value['visits'].size} categories"
    if isinstance(value, dict) and not nested and 0 < len(value) <= _MOST_KEYS:
        return "; ".join(f"{key} = {_outline(each, nested=True)}" for key, each in value.items())
    text = repr(value)
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{len(value)} entries" if isinstance(value, dict | list) else text[:_LONGEST_VALUE] + "..."
