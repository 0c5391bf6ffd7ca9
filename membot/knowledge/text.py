"""What a bot has learned, in sentences like those of the paper's Tables I and II."""

from collections.abc import Mapping, Sequence
from typing import Any

from membot.knowledge.memories import Memories
from membot.text import columns, counted, printable

Rows = Sequence[Mapping[str, Any]]

_OUTCOMES = {1: "won", -1: "lost", 0: "-"}
_NO_WORDS = (
    "This bot is not built in, and its code was not run, so states and actions are shown by number.\n"
    "For its own words, add --bot file.py:Class, or name the built-in bot that it extends."
)


def describe_memories(memories: Memories) -> str:
    knowledge = memories.knowledge
    parts = [printable(f"The memories of {memories.kind}")]
    if memories.bot is None:
        parts.append(_NO_WORDS)
    for key, title, noun, write in _SECTIONS:
        if key in knowledge and (knowledge[key] or key != "changes"):
            try:
                lines = write(knowledge[key]) or ["  None yet."]
            except (KeyError, TypeError, ValueError):  # a user's bot keeps entries of its own form
                lines = _facts(knowledge[key])
            parts.append("\n".join([title.format(counted(len(knowledge[key]), noun)), *map(printable, lines)]))
    if not knowledge:
        parts.append("There is nothing to show: its knowledge() method gives nothing, or the file holds no memories.")
    return "\n\n".join(parts)


def _rules(rules: Rows) -> list[str]:
    lines = []
    for rule in rules:
        lines += [
            "",
            f"  IF {rule['if']}",
            f"  THEN {rule['then']}",
            f"  WITH value {rule['value']:.3f}, from {counted(rule['visits'], 'visit')}",
        ]
    return lines


def _weapons(rules: Rows) -> list[str]:
    rows = [
        (
            f"IF distance is [{rule['low']:4.0f} {rule['high']:4.0f}]",
            f"THEN {rule['weapon']}",
            f"effectiveness {rule['value']:5.1f}",
            f"from {rule['seconds']:6.1f} s of fire",
        )
        for rule in sorted(rules, key=lambda rule: (rule["weapon"], rule["low"], rule["high"]))
    ]
    return columns(rows, "<<<<")


def _episodes(episodes: Rows) -> list[str]:
    rows = [
        (
            str(episode.get("episode", number)),
            _OUTCOMES.get(episode.get("outcome", 0), "won"),
            f"{episode['seconds']:.1f}" if "seconds" in episode else "-",
            str(episode["events"]),
            episode.get("summary", ""),
        )
        for number, episode in enumerate(episodes)
    ]
    return columns([("Number", "Outcome", "Seconds", "Events", "What happened"), *rows], "><>><") if rows else []


def _changes(changes: Rows) -> list[str]:
    return [f"  After trial {change['trial']}: {change['what']}" for change in changes]


def _facts(facts: Sequence[object]) -> list[str]:
    return [f"  {fact}" for fact in facts]


_SECTIONS = (
    ("rules", "Procedural memory: {}, the best supported first. Value is the reward expected.", "rule", _rules),
    ("weapons", "Semantic memory: {}. Effectiveness is damage a second.", "weapon rule", _weapons),
    ("changes", "Detected: {} in the world.", "change", _changes),
    ("facts", "Other knowledge: {}.", "fact", _facts),
    ("episodes", "Episodic memory: {}, oldest first.", "episode", _episodes),
)
