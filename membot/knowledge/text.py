"""This module lists all that a bot has learned, in sentences like those of the paper's Tables I and II."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.keys import show
from bot.knowledge import Change, EpisodeSummary, Finding, Policy, Rule, WeaponRule, read_knowledge
from membot.knowledge.memories import Memories
from membot.text import columns, counted, printable

_NO_WORDS = (
    "This bot is not built in, and its code was not run, so states are shown as numbers.\n"
    "For its own words, add --bot file.py:Class, or name the built-in bot that it extends."
)
NOTHING = "There is nothing to show: its knowledge() method gives nothing, or the file holds no memories."


def heading(memories: Memories) -> list[str]:
    """Return the paragraphs that say whose memories these are."""
    options = memories.options
    keys = [f"preset={options.preset}"] if options.preset != "default" else []
    keys += [f"without={show(options.without)}"] if options.without else []
    title = printable(",".join([f"The memories of {memories.kind}", *keys, *map("=".join, options.tuning.items())]))
    return [title, *[_NO_WORDS] * (memories.bot is None)]


def describe_memories(memories: Memories) -> str:
    """Return the full listing that `membot memory --all` prints."""
    knowledge, parts = read_knowledge(memories.knowledge), heading(memories)
    for key, title, noun, write in _SECTIONS:
        entries, unread = getattr(knowledge, key), knowledge.unread.get(key, [])  # `unread` has a user's own forms
        if entries or unread or (key in ("rules", "weapons", "episodes") and key in memories.knowledge):
            lines = [*write(entries), *_facts(unread)] or ["  None yet."]
            parts.append("\n".join([title.format(counted(len(entries) + len(unread), noun)), *map(printable, lines)]))
    return "\n\n".join(parts if memories.knowledge else [*parts, NOTHING])


def _rules(rules: Sequence[Rule]) -> list[str]:
    lines = []
    for rule in rules:
        support = f"  WITH value {rule.value:.3f}, from {counted(round(rule.visits), 'visit')}"
        lines += ["", f"  IF {rule.condition}", f"  THEN {rule.then}", support]
    return lines


def _weapons(rules: Sequence[WeaponRule]) -> list[str]:
    rows = [
        (
            f"IF distance is [{rule.low:4.0f} {rule.high:4.0f}]",
            f"THEN {rule.weapon}",
            f"effectiveness {rule.value:5.1f}",
            f"from {rule.seconds:6.1f} s of fire",
        )
        for rule in sorted(rules, key=lambda rule: (rule.weapon, rule.low, rule.high))
    ]
    return columns(rows, "<<<<")


def _episodes(episodes: Sequence[EpisodeSummary]) -> list[str]:
    rows = [
        (
            str(number if each.episode is None else each.episode),
            "-" if not each.outcome else "won" if each.outcome > 0 else "lost",
            "-" if each.seconds is None else f"{each.seconds:.1f}",
            str(each.events),
            each.summary,
        )
        for number, each in enumerate(episodes)
    ]
    return columns([("Number", "Outcome", "Seconds", "Events", "What happened"), *rows], "><>><") if rows else []


def _changes(changes: Sequence[Change]) -> list[str]:
    return [f"  After trial {change.trial}: {change.what}" for change in changes]


def _policy(policy: Sequence[Policy]) -> list[str]:
    return [f"  IF {each.condition} THEN {each.then}, from {counted(round(each.visits), 'step')}" for each in policy]


def _findings(findings: Sequence[Finding]) -> list[str]:
    return [f"  {each.about}: {each.text} ({counted(round(each.evidence), 'observation')})" for each in findings]


def _facts(facts: Sequence[object]) -> list[str]:
    return [f"  {fact}" for fact in facts]


_SECTIONS: tuple[tuple[str, str, str, Callable[[Any], list[str]]], ...] = (
    ("policy", "What it does: {}.", "case", _policy),
    ("rules", "Procedural memory: {}, the best supported first. Value is the reward expected.", "rule", _rules),
    ("weapons", "Semantic memory: {}. Effectiveness is damage a second.", "weapon rule", _weapons),
    ("enemy_weapons", "The enemy's fire: {}.", "weapon rule", _weapons),
    ("changes", "Detected: {} in the world.", "change", _changes),
    ("findings", "Found out: {}.", "thing", _findings),
    ("recalled", "Its episodes show: {}.", "thing", _findings),
    ("facts", "Other knowledge: {}.", "fact", _facts),
    ("episodes", "Episodic memory: {}, oldest first.", "episode", _episodes),
)
