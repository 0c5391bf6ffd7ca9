"""Comparisons in team games and free-for-alls."""

import csv
import json
from pathlib import Path

import pytest

import membot
from gamebots_client import Recording
from membot.comparison.report.page import render_report
from membot.comparison.report.summary import verdict_sentences
from membot.comparison.running.experiment import prepare
from membot.config.schema import load_config
from tests.support.comparisons import comparison, match

pytestmark = pytest.mark.usefixtures("no_figures")
FAULTY = Path(__file__).parents[2] / "support" / "faults" / "faulty_bots.py"
QUICK = {"map": "DM-Courtyard", "scale_damage": {"assault_rifle": 10}, "runs": 2, "trials": 4, "jobs": 1}


def free_for_all(*frags, runs=8):
    """Of the bots a, b, c..., with these frags in every run of 10 trials."""
    matches = (
        match(bot, "the others", [1] * n + [0] * (10 - n), runs) for bot, n in zip("abcdef", frags, strict=False)
    )
    return comparison(*matches, free_for_all=True)


def test_a_free_for_all_is_won_by_doing_better_than_every_other():
    found = free_for_all(1, 8, 1)
    assert found.ranking == ["b", "a", "c"]
    assert [(each.estimate.mean, each.verdict) for each in found.findings] == [
        (1, "worse"),
        (8, "better"),
        (1, "worse"),
    ]
    assert verdict_sentences(found) == ["b wins the free-for-all, with 8.0 frags a run.", "b does better than a and c."]
    assert "<h2>Frags</h2>" in render_report(found)


def test_equal_leaders_are_undecided_however_many_frags_they_have():
    assert [each.verdict for each in free_for_all(5, 5, 0).findings] == ["undecided", "undecided", "worse"]


def test_a_free_for_all_is_saved_by_bot_and_a_run_that_lacks_one_is_played_again(tmp_path):
    bots, options = ("advancebot", "randombot", "rlbot"), QUICK | {"free_for_all": True, "out": tmp_path}
    first = membot.compare(*bots, **options)
    for index in range(2):
        by_trial = zip(*(first[bot].runs[index].outcomes for bot in bots), strict=True)
        assert [sum(map(abs, trial)) for trial in by_trial] == [1] * 4
    assert [bool(first[bot].runs[0].knowledge.get("rules")) for bot in ("randombot", "rlbot")] == [False, True]
    kept = (tmp_path / "runs" / "rlbot-001.json").stat().st_mtime_ns
    (tmp_path / "runs" / "randombot-002.json").unlink()
    assert membot.compare(*bots, **options).to_json() == first.to_json() == membot.open_results(tmp_path).to_json()
    assert (tmp_path / "runs" / "rlbot-001.json").stat().st_mtime_ns == kept
    assert json.loads((tmp_path / "results.json").read_text())["ranking"] == first.ranking
    with (tmp_path / "trials.csv").open(encoding="utf-8-sig") as file:
        assert sum(row["outcome"] == "0" for row in csv.DictReader(file)) == 2 * 4 * 2


def test_bots_that_fail_in_a_free_for_all_forfeit_and_cost_the_others_nothing():
    crash, hang = f"{FAULTY}:Crash", f"{FAULTY}:Hang"
    options = QUICK | {"free_for_all": True, "runs": 1, "save": False}
    found = membot.compare(crash, "advancebot", hang, "randombot", hang_seconds=3, **options)
    assert found.forfeits == {crash: 1, hang: 1}
    assert [(found[bot].runs[0].status, *found[bot].scores()) for bot in (crash, hang)] == [
        ("crashed", -4),
        ("hung", -4),
    ]
    assert found["advancebot"].runs == membot.compare("advancebot", "randombot", **options)["advancebot"].runs


def test_a_team_game_swaps_colours_and_a_players_crash_forfeits_for_its_team(tmp_path):
    crash = f"{FAULTY}:Crash"
    options = QUICK | {"game": "team-deathmatch", "team_size": 2, "record": True, "out": tmp_path}
    found = membot.compare("advancebot", against=["randombot", crash], **options)
    assert "in team deathmatch with 2 a side" in repr(found)
    assert "--game team-deathmatch --team-size 2" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert list(found["advancebot", crash].scores()) == [4, 4]
    for run in found["advancebot", "randombot"].runs:
        lines = [entry.value for entry in Recording(tmp_path / run.recording) if entry.kind == "<"]
        assert all(f"{{Team {run.side}}}" in line for line in lines if line.startswith("SLF"))
        assert (run.status, len(run.outcomes)) == ("finished", 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"team_size": 2}, "A deathmatch has no teams"),
        ({"game": "capture-the-flag", "map": "DM-Foundry"}, "DM-Foundry has no flag bases"),
        ({"game": "team-deathmatch", "team_size": 9}, "equal to 8"),
        ({"free_for_all": True}, "2 to 16 bots, not 1"),
        ({"free_for_all": True, "sweep": {"label": list("abcdefghijklmnopq")}}, "2 to 16 bots, not 17"),
        ({"free_for_all": True, "round_robin": True}, "not both"),
        ({"free_for_all": True, "against": "rlbot", "game": "team-deathmatch"}, "has teams"),
    ],
)
def test_options_that_do_not_fit_the_game_are_refused_before_play(options, cause):
    with pytest.raises(ValueError, match=cause):
        membot.compare("advancebot", save=False, **options)


@pytest.mark.parametrize(
    ("options", "sides"),
    [
        ({}, ("membot++", "veteran")),
        ({"against": "advancebot"}, ("membot++", "advancebot")),
        ({"bots": ["randombot", "rlbot"], "round_robin": True}, ("randombot", "rlbot")),
    ],
)
def test_capture_the_flag_defaults_to_bots_that_go_for_the_flag(options, sides):
    experiment = prepare(load_config(compare={"game": "capture-the-flag"} | options))
    assert [each for fixture in experiment.fixtures for each in fixture.matches.values()] == [sides]
    assert {(plan.map, plan.team_size) for plan in experiment.plans} == {("CTF-Crossing", 3)}


def test_every_player_of_a_team_game_is_recorded_and_overwritten(tmp_path):
    options = QUICK | {"trials": 1, "record": True, "out": tmp_path}
    run = membot.compare("veteran", game="team-deathmatch", team_size=2, **options)["veteran"].runs[0]
    name = Path(run.recording).name.removesuffix(".rec.gz")
    views = {
        file.relative_to(tmp_path / "recordings").as_posix(): Recording(file).header["name"]
        for file in tmp_path.rglob(f"{name}*.rec.gz")
    }
    assert views == {
        f"{name}.rec.gz": "veteran_1",
        f"{name}.player2.rec.gz": "veteran_2",
        f"opponents/{name}.player1.rec.gz": "advancebot_1",
        f"opponents/{name}.player2.rec.gz": "advancebot_2",
    }
    membot.assert_replays(tmp_path / "recordings" / f"{name}.player2.rec.gz")
    membot.compare("veteran", overwrite=True, **options)
    assert len(list(tmp_path.rglob("*.rec.gz"))) == 2  # a duel keeps the bot's view of each run


def test_a_file_that_does_not_load_forfeits_a_free_for_all_and_a_lone_bot_stalls(tmp_path):
    (tmp_path / "broken.py").write_text("1 / 0")
    found = membot.compare(tmp_path, "advancebot", **QUICK | {"free_for_all": True, "runs": 1, "save": False})
    assert [(each.bot, each.runs[0].status, each.runs[0].forfeited_by) for each in found.matches] == [
        ("broken.py", "crashed", "bot"),
        ("advancebot", "stalled", None),
    ]
