"""Files that a release wrote must open whole in every later one. Never write these files again."""

import json
from pathlib import Path

import pytest

import membot
from membot.bots.keys import TRAINED
from membot.matches.plan import RunPlan

VERSION_1 = Path(__file__).with_name("version-1")


@pytest.mark.parametrize("kind", ["rlbot", "membot", "membot++", "darwinbot"])
def test_a_memory_file_says_what_it_said_when_written_and_plays_on(kind):
    memories = membot.open_memory(VERSION_1 / f"{kind}.memory")
    said = json.loads((VERSION_1 / f"{kind}.knowledge.json").read_bytes())
    assert {key: memories.knowledge[key] for key in said} == said
    bot = memories.bot
    assert membot.play_duel(bot, "advancebot", RunPlan("DM-Courtyard", trials=1)).status == "finished"


def test_a_recording_opens_whole():
    summary = membot.summarise_recording(VERSION_1 / "match.rec.gz")
    assert (summary.ticks, summary.kills, summary.deaths, summary.damage_dealt) == (136, 2, 1, 181)
    assert (summary.skipped_lines, summary.cut_short) == (0, False)
    assert summary.behaviour_seconds["engage"] == 7.5


def test_the_recording_replays_exactly():
    membot.assert_replays(VERSION_1 / "match.rec.gz")


def test_the_shipped_memory_opens_and_knows_weapons_and_items():
    knowledge = membot.open_memory(TRAINED / "membot++.memory").knowledge
    assert len({rule["weapon"] for rule in knowledge["weapons"]}) > 10
    assert any(fact.startswith("super shield adds") for fact in knowledge["facts"])
