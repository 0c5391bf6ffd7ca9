"""Files that a release wrote must open whole in every later one. Never write these files again."""

from pathlib import Path

import pytest

import membot
from membot.live.files import TRAINED
from membot.runs import RunPlan
from memory import read_memory_file, restore_all

VERSION_1 = Path(__file__).with_name("version-1")


@pytest.mark.parametrize(
    ("kind", "counts"),
    [
        ("rlbot", {"rules": 18}),
        ("membot", {"rules": 18, "weapons": 14, "episodes": 2, "facts": 12}),
        ("membot++", {"rules": 4, "weapons": 14, "episodes": 2, "facts": 2}),
        ("darwinbot", {"rules": 8, "weapons": 4}),
    ],
)
def test_a_memory_file_opens_whole_and_plays_on(kind, counts):
    bot = membot.make_bot(kind)
    restore_all(bot.memories, read_memory_file(VERSION_1 / f"{kind}.memory", kind).states)
    knowledge = bot.knowledge()
    assert {key: len(knowledge[key]) for key in counts} == counts
    assert membot.play_duel(bot, "advancebot", RunPlan("DM-Courtyard", trials=1)).status == "finished"


def test_a_recording_opens_whole():
    summary = membot.summarise_recording(VERSION_1 / "match.rec.gz")
    assert (summary.ticks, summary.kills, summary.deaths, summary.damage_dealt) == (136, 2, 1, 181)
    assert (summary.skipped_lines, summary.cut_short) == (0, False)
    assert summary.behaviour_seconds["engage"] == 7.5


def test_the_shipped_memory_opens_and_knows_weapons_and_items():
    knowledge = membot.open_memory(TRAINED / "membot++.memory").knowledge
    assert len({rule["weapon"] for rule in knowledge["weapons"]}) > 10
    assert any(fact.startswith("super shield adds") for fact in knowledge["facts"])
