import json
import math
import re
import statistics

import pytest

from gamebots_client import RecordingError
from membot import Behaviour, Bot, Decision, UsageError, Why, play_duel, write_viewer
from membot.matches.plan import RunPlan
from membot.viewer import packing
from membot.viewer.teams import TeamState
from tests.support.recorded_matches import match, rough_match, run


def chunks_of(html):
    return [json.loads(text) for text in re.findall(r'class="chunk">(.*?)</script>', html.read_text(encoding="utf-8"))]


def column(chunks, name):
    values = []
    for packed in (chunk["columns"][name] for chunk in chunks):
        runs = packed.get("runs") or [each for k in range(len(packed["values"])) for each in (k, 1)]
        for number, length in zip(runs[::2], runs[1::2], strict=True):
            values += [packed["values"][number]] * length
    return values


def test_there_is_a_frame_for_each_tick_with_what_the_wire_said(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "CHUNK_FRAMES", 25)
    chunks = chunks_of(write_viewer(match().save(tmp_path / "a.rec")))
    assert column(chunks, "health") == [int(health) for health in re.findall(r"SLF .*?Health (\d+)", match().text)]
    assert sum(map(len, column(chunks, "players"))) == len(re.findall(r"< PLR .*Firing", match().text)) > 0
    assert [bool(chunk["scene"]) for chunk in chunks] == [True] + [False] * (len(chunks) - 1)
    behaviours = dict(zip(column(chunks, "time"), column(chunks, "behaviour"), strict=True))
    start = match().events[0][0]
    assert all(behaviours[round(time - start, 2)] == did.label for time, _, did, *_ in match().events)


def test_time_runs_on_over_a_reconnection(tmp_path):
    chunks = chunks_of(write_viewer(rough_match().save(tmp_path / "a.rec")))
    times = column(chunks, "time")
    assert times == sorted(set(times))
    assert any(column(chunks, "late"))


def test_floors_are_drawn_only_for_the_very_map_that_is_bundled(tmp_path):
    def floors(name, change):
        return chunks_of(write_viewer(match().save(tmp_path / name, change)))[0]["scene"]["floors"]

    assert floors("same", lambda text: text)
    assert not floors("moved", lambda text: re.sub(r"(< NAV .*?Location )[^,]*", r"\g<1>7", text, count=1))
    assert not floors("other", lambda text: text.replace("{Level DM-Courtyard}", "{Level DM-Foundry}"))


def test_a_map_that_is_named_gives_its_floors_if_it_is_the_one_played(tmp_path, capsys):
    path = match().save(tmp_path / "a.rec", lambda text: text.replace("{Level DM-Courtyard}", "{Level DM-Mine}"))
    status, _, err = run(capsys, "replay", path, "--html", tmp_path / "a.html", "--map", "DM-Foundry")
    assert (status, "not played on DM-Foundry" in err) == (2, True)
    assert run(capsys, "replay", path, "--html", tmp_path / "a.html", "--map", "DM-Courtyard")[0] == 0
    assert chunks_of(tmp_path / "a.html")[0]["scene"]["floors"]


def test_a_void_is_drawn_as_a_kill_zone_and_not_as_a_floor(tmp_path):
    play_duel("advancebot", plan=RunPlan("DM-Chasm", trials=1, stall_seconds=2), record=tmp_path / "a.rec")
    scene = chunks_of(write_viewer(tmp_path / "a.rec"))[0]["scene"]
    assert scene["kill_zones"] == [[-600, 600, -900, 900]]
    assert min(z for corners, _ in scene["floors"] for _, _, z in corners) == -60


def test_the_page_needs_nothing_else_and_names_no_folder(tmp_path):
    path = match().save(tmp_path / "a.rec.gz", lambda text: text.replace('"membot"', '"/home/ada/bot.py:Mine"', 1))
    html = write_viewer(path)
    text = html.read_text(encoding="utf-8")
    assert html == tmp_path / "a.html"
    assert not re.search(r"https?:|src=|/home/ada", text)


def test_nothing_is_overwritten_unasked_or_by_a_failure(tmp_path):
    recording, html = match().save(tmp_path / "a.rec"), tmp_path / "a.html"
    html.write_text("mine")
    with pytest.raises(UsageError, match="--overwrite"):
        write_viewer(recording, html)
    with pytest.raises(UsageError, match="the recording itself"):
        write_viewer(recording, recording, overwrite=True)
    with pytest.raises(RecordingError, match="nothing to show"):
        write_viewer(match().save(tmp_path / "b.rec", lambda text: text[:2000]), html, overwrite=True)
    assert html.read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "a.rec", "b.rec"]
    assert chunks_of(write_viewer(recording, html, overwrite=True))


def test_a_frame_has_what_the_bot_expects_on_the_pages_own_clock(tmp_path):
    class Expectant(Bot):
        def decide(self, tick):
            why = Why(episode=7, expects=(1.0, 2.0, 3.0), timers=(("shield", (4.0, 5.0, 6.0), tick.time + 9),))
            return Decision(Behaviour.RUN_AROUND, why=why)

    play_duel(Expectant, plan=RunPlan("DM-Courtyard", trials=1), record=tmp_path / "a.rec")
    chunks = chunks_of(write_viewer(tmp_path / "a.rec"))
    time, episode, expects, timers = (column(chunks, name)[4] for name in ("time", "episode", "expects", "timers"))
    assert (episode, expects, timers) == (7, [1, 2, 3], [[[4, 5, 6], pytest.approx(time + 9, abs=0.1)]])


def test_a_frame_has_the_place_that_the_bot_aimed_at_unless_the_server_aimed(tmp_path):
    def aims(name, aim):
        class Aiming(Bot):
            def decide(self, tick):
                return Decision(Behaviour.ENGAGE, aim=aim)

        play_duel(Aiming, plan=RunPlan("DM-Courtyard", trials=1), record=tmp_path / name)
        chunks = chunks_of(write_viewer(tmp_path / name))
        return list(zip(column(chunks, "aimed_at"), column(chunks, "players"), strict=True))

    assert not any(aimed for aimed, _ in aims("locked", "lock"))
    assert aims("fixed", (10, 20, 30))[0][0] == [10, 20, 30]
    misses = [math.dist(aimed, players[0][0]) for aimed, players in aims("led", "lead") if aimed]
    assert 0 < statistics.median(misses) < 120


@pytest.mark.parametrize(
    ("game", "victim", "killer", "by_other", "scores"),
    [
        ("BotTeamGame", -1, 1, True, (5, 6)),
        ("BotTeamGame", 1, 0, True, (6, 5)),
        ("BotTeamGame", 0, -1, True, (6, 5)),
        ("BotTeamGame", 1, 1, True, (5, 4)),
        ("BotTeamGame", -1, 0, False, (4, 5)),
        ("BotTeamGame", 0, 0, True, (5, 5)),
        ("BotCTFGame", -1, 1, True, (5, 5)),
    ],
)
def test_a_blue_bot_scores_each_death_as_the_server_does(game, victim, killer, by_other, scores):
    standing = TeamState(game)
    standing.scores = {"red": 5, "blue": 5}
    standing.count_death(1, victim, killer, by_other=by_other)
    assert tuple(standing.scores.values()) == scores
