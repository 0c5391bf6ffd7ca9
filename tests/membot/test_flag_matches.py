"""Capture the flag through the front door: a run, its viewer, and a copy of its map."""

from dataclasses import replace

import pytest

import membot
from arena import Arena, Rules
from mapdata import MapError, load_map
from membot.maps.opening import map_file
from tests.membot.viewer.test_page import chunks_of, column
from tests.support.flag_matches import Idle, Runner

PLAN = membot.RunPlan("CTF-Crossing", side=1, trials=2, game="capture-the-flag", team_size=2, stall_seconds=45)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    recording = tmp_path_factory.mktemp("flags") / "run.rec"
    return membot.play_duel(Runner, Idle, PLAN, record=recording), recording


def test_the_viewer_has_the_team_the_flags_and_the_captures(played):
    chunks = chunks_of(membot.write_viewer(played[1]))
    assert set(column(chunks, "team")) == {"blue"}
    assert chunks[0]["scene"]["bases"] == [["red", [-2480, -200, 44]], ["blue", [2480, 200, 44]]]
    assert {(team, state) for flags in column(chunks, "flags") for team, state, *_ in flags} == {
        ("red", "home"),
        ("red", "held"),
        ("blue", "home"),
    }
    assert ["blue", "Blue has captured the flag"] in [each for news in column(chunks, "news") for each in news]


def test_a_copy_of_a_servers_map_keeps_its_bases_and_team_starts(played, tmp_path):
    name, content = map_file(played[1])
    (tmp_path / name).write_bytes(content)
    level = load_map(tmp_path / name)
    assert level.bases == load_map("CTF-Crossing").bases
    assert len(Arena(level, 0, Rules(game="capture-the-flag")).match.flags) == 2
    (tmp_path / name).write_bytes(content.replace(b'"starts":["', b'"starts":["x'))
    with pytest.raises(MapError, match="needs a base and a start"):
        load_map(tmp_path / name)


def test_one_bot_object_cannot_be_a_whole_team():
    with pytest.raises(membot.UsageError, match="give a class or a function"):
        membot.play_duel(Idle(), Idle, PLAN)


def test_a_trial_ends_at_each_capture(played):
    run, _ = played
    assert (run.status, run.outcomes, run.trial_details[0]["weapon"]) == ("finished", [1, 1], "Capture")
    assert membot.play_duel(Idle, Runner, replace(PLAN, trials=1, team_size=1)).outcomes == [-1]


def test_a_run_with_no_capture_stalls():
    run = membot.play_duel(Idle, Idle, replace(PLAN, stall_seconds=1))
    assert (run.status, run.detail) == ("stalled", "Nobody captured a flag for 1 game seconds.")
