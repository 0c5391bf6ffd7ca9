"""This module summarises on one screen what a bot will do. Figures with too little evidence are left out."""

import textwrap
from collections.abc import Sequence

from bot.knowledge import Finding, Knowledge, Policy, read_knowledge
from bot.learning.episodic.findings import ENOUGH
from membot.comparison.analysis.knowledge import BAND_EDGES, ENOUGH_SECONDS, weapon_map
from membot.knowledge.contents import ranked_guns
from membot.knowledge.memories import Memories
from membot.knowledge.policy import ENOUGH_STEPS, policy_of
from membot.knowledge.text import NOTHING, heading
from membot.text import columns, counted, join_words, printable

_MOST_CASES = 10
_MOST_LINES = 4  # the most lines on one subject
_WIDTH = 100
_SUBJECTS = {"items": "Items", "enemy": "The enemy"}
_NOUNS = {"rules": "rule", "weapons": "weapon rule", "findings": "finding", "facts": "fact", "episodes": "episode"}


def summarise_memories(memories: Memories) -> str:
    """Return the summary that `membot memory` prints: the policy, the best guns and the main findings."""
    knowledge, given = read_knowledge(memories.knowledge), memories.knowledge
    sections = []
    if "rules" in given or "policy" in given:
        sections.append(_behaviours(policy_of(knowledge)))
    if "weapons" in given:
        sections.append(_guns(knowledge))
    sections += _subjects(knowledge.findings, knowledge.recalled)
    if knowledge.changes:
        last = knowledge.changes[-1]
        sections.append([printable(f"The world last changed after trial {last.trial}: {last.what}")])
    if own := _in_its_own_words(knowledge, alone=not sections):
        sections.append(own)
    sizes = {noun: len(getattr(knowledge, key)) + len(knowledge.unread.get(key, [])) for key, noun in _NOUNS.items()}
    if held := [counted(size, noun) for noun, size in sizes.items() if size]:
        sections.append([f"Add --all to list its {join_words(held)}."])
    return "\n\n".join([*heading(memories), *map("\n".join, sections or [[NOTHING]])])


def _behaviours(policy: Sequence[Policy]) -> list[str]:
    title = f"What it does when not exploring, in the cases where it has spent at least {ENOUGH_STEPS} steps"
    if not policy:
        return [title, "  Not known yet."]
    shown = sorted(policy[:_MOST_CASES], key=lambda case: case.then)
    rows = [(case.then, f"{case.visits:,.0f}", _when(case)) for case in shown]
    rest = [f"  ... and {counted(len(policy) - len(shown), 'rarer case')}"] * (len(policy) > len(shown))
    return [title, *columns([("Behaviour", "Steps there", "When"), *rows], "<><"), *rest]


def _when(case: Policy) -> str:
    return "always" if case.condition == "anything" else case.condition.replace(", and ", ", ")


def _guns(knowledge: Knowledge) -> list[str]:
    title, guns = "The best gun by distance, in damage a second", weapon_map([knowledge])
    rows = []
    for band, (low, high) in enumerate(zip(BAND_EDGES, (*BAND_EDGES[1:], None), strict=True)):
        ranked = [(gun, guns[gun][band]) for gun in ranked_guns(guns, band)[:2]]
        if cells := [text for gun, cell in ranked for text in (gun, f"{cell.mean:.0f}", f"({cell.weight:,.0f} s)")]:
            rows.append([f"{low} to {high}" if high else f"over {low}", *cells, "", "", ""][:7])
    if not rows:
        return [title, f"  Not known yet: no gun has done damage in {ENOUGH_SECONDS} s of fire at one distance."]
    runner_up = "Next best" if any(row[4] for row in rows) else ""
    return [title, *columns([["Distance", "Best", "", "", runner_up, "", ""], *rows], "<<>><>>")]


def _subjects(own: Sequence[Finding], recalled: Sequence[Finding]) -> list[list[str]]:
    """Return a section for each subject, with the bot's own findings before those from its episodes."""
    lines: dict[str, list[str]] = {}
    for each in (*sorted(own, key=lambda each: -each.evidence), *recalled):
        if each.evidence >= ENOUGH:
            lines.setdefault(each.about, []).append(printable(f"  {each.text}; from {each.evidence:,.0f} observations"))
    return [[printable(_SUBJECTS.get(about, about.capitalize())), *each[:_MOST_LINES]] for about, each in lines.items()]


def _in_its_own_words(knowledge: Knowledge, alone: bool) -> list[str]:
    """Return the entries that have no measure of evidence. Plain facts are included only if they are `alone`."""
    entries = [*(knowledge.facts if alone else []), *(entry for each in knowledge.unread.values() for entry in each)]
    lines = ["  " + textwrap.shorten(printable(str(entry)), _WIDTH) for entry in entries[:_MOST_CASES]]
    return ["What it holds", *lines] if lines else []
