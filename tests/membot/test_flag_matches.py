"""Capture the flag through the front door: a run, its viewer, and a copy of its map."""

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
