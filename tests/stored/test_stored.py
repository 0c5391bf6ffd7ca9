"""Files that a release wrote must open whole in every later one. Never write these files again."""

import json
from pathlib import Path

import pytest

import membot
from bot import OwnBehaviour
from bot.learning.episodic import numbering
from bot.learning.state import FightCoding, PaperCoding, StateCoding, flag
from membot.bots.keys import TRAINED
from membot.matches.plan import RunPlan
from memory import MemoryFileError, states_of, to_bytes

VERSION_1 = Path(__file__).with_name("version-1")
VERSION_2 = VERSION_1.with_name("version-2")
VERSION_3 = VERSION_1.with_name("version-3")
FILES = ["rlbot", "rlbot++", "membot", "membot-paper", "membot++", "membot++-stripped", "darwinbot"]
LATER_FILES = [folder / name for folder in (VERSION_2, VERSION_3) for name in ("membot", "membot++")]


@pytest.mark.parametrize("file", [*(VERSION_1 / name for name in FILES), *LATER_FILES])
def test_a_memory_file_says_what_it_said_when_written_and_plays_on(file, tmp_path):
    old = membot.open_memory(file.with_suffix(".memory"))
    (tmp_path / "new").write_bytes(to_bytes(old.kind, states_of(old.bot.memories)))
    said = json.loads(file.with_suffix(".knowledge.json").read_bytes())
    said.pop("policy", None)  # a summary that is worked out from the rules, in the present release's way
    for memories in old, membot.open_memory(tmp_path / "new"):
        assert {key: memories.knowledge[key] for key in said} == said
    assert membot.play_duel(old.bot, "advancebot", RunPlan("DM-Courtyard", trials=1)).status == "finished"


@pytest.mark.parametrize("name", FILES)
def test_it_says_the_same_once_features_behaviours_and_weapons_are_added_and_reordered(name, monkeypatch):
    def meaning(knowledge):
        rules = {(frozenset(rule["if"].split(", and ")), rule["then"], rule["value"]) for rule in knowledge["rules"]}
        return rules, knowledge.get("weapons"), knowledge.get("episodes")

    before = meaning(membot.open_memory(VERSION_1 / f"{name}.memory").knowledge)
    for coding in StateCoding, PaperCoding, FightCoding:
        monkeypatch.setattr(coding, "watched", (flag("new", "old", "new", bool), *coding.watched[::-1]))
    monkeypatch.setattr(StateCoding, "behaviours", (OwnBehaviour("hide", print), *StateCoding.behaviours[::-1]))
    for catalogue in "WEAPONS", "PICKUPS":
        monkeypatch.setattr(numbering, catalogue, ["new", *reversed(getattr(numbering, catalogue))])
    assert meaning(membot.open_memory(VERSION_1 / f"{name}.memory").knowledge) == before


def test_an_old_file_of_the_other_preset_is_refused_with_the_cure():
    with pytest.raises(MemoryFileError, match="give it preset=paper"):
        membot.make_bot(f"membot,memory={VERSION_1 / 'membot-paper.memory'}")


def test_a_recording_opens_whole():
    summary = membot.summarise_recording(VERSION_1 / "match.rec.gz")
    assert (summary.ticks, summary.kills, summary.deaths, summary.damage_dealt) == (136, 2, 1, 16 + 75 + 90 + 79)
    assert (summary.skipped_lines, summary.cut_short) == (0, False)
    assert summary.behaviour_seconds["engage"] == 7.5


def test_a_check_of_the_recording_names_the_other_release_as_the_likely_cause():
    with pytest.raises(AssertionError, match=r"likely cause: it was recorded by another release of membot \(0\.1\.0\)"):
        membot.assert_replays(VERSION_1 / "match.rec.gz")


def test_a_recording_of_a_learner_that_aims_opens_whole():
    summary = membot.summarise_recording(VERSION_3 / "match.rec.gz")
    assert (summary.ticks, summary.won, summary.lost, summary.damage_dealt) == (183, 4, 2, 531)
    assert (summary.skipped_lines, summary.cut_short) == (0, False)


def test_a_recording_of_veteran_still_replays_exactly():
    """This pins the senses, the body and veteran."""
    membot.assert_replays(VERSION_2 / "match.rec.gz")


@pytest.mark.parametrize(
    ("file", "gravity"), [(VERSION_2 / "courtyard.survey", 950), (VERSION_3 / "terrace.survey", 600)]
)
def test_a_survey_file_keeps_its_gravity_and_plays(file, gravity):
    assert membot.open_map(str(file)).gravity == gravity
    run = membot.play_duel("veteran", "advancebot", RunPlan(str(file), trials=2))
    assert (run.status, len(run.outcomes)) == ("finished", 2)


@pytest.mark.parametrize(("folder", "gravity"), [(VERSION_2, 950), (VERSION_3, 600)])
def test_a_map_file_keeps_its_features(folder, gravity):
    level = membot.open_map(str(folder / "terrace.yaml"))
    assert level.gravity == gravity
    features = level.bases, level.movers, level.pads, level.teleporters, level.kill_zones, level.starts, level.items
    assert [len(each) for each in features] == [2, 2, 1, 1, 1, 4, 3]


def test_a_results_folder_says_what_it_said_when_written():
    said = json.loads((VERSION_2 / "results" / "results.json").read_bytes())
    opened = membot.open_results(VERSION_2 / "results")
    assert [run.outcomes for run in opened["rlbot"].runs] == [[1, -1, -1], [-1, 1, 1]]
    assert opened.to_json()["bots"] == said["bots"]


def test_a_results_folder_with_worlds_and_a_metric_says_what_it_said_when_written():
    said = json.loads((VERSION_3 / "results" / "results.json").read_bytes())
    opened = membot.open_results(VERSION_3 / "results")
    assert [run.outcomes for run in opened["rlbot"].runs] == [[-1, 1, -1], [-1, 1, -1]]
    assert opened.to_json()["bots"] == said["bots"]


def test_the_shipped_memory_opens_and_knows_weapons_and_items():
    knowledge = membot.open_memory(TRAINED / "membot++.memory").knowledge
    assert len({rule["weapon"] for rule in knowledge["weapons"]}) > 10
    assert any(fact.startswith("super shield adds") for fact in knowledge["facts"])
