"""Runs whose world, opponent or map changes on a schedule."""

import csv
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import membot
from bot import AdvanceBot
from membot import RunPlan, UsageError, compare, open_results, play_duel
from membot.cli.main import main
from membot.comparison.report import stages
from membot.comparison.report.page import render_report
from membot.comparison.report.reproduction import reproduction
from membot.comparison.running.experiment import prepare
from tests.support.comparisons import comparison, match

PLAN = RunPlan("DM-Courtyard", trials=6)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("change", [{"world": "B"}, {"against": "collector"}, {"map": "DM-Foundry"}])
def test_a_schedule_changes_nothing_before_its_trial_and_its_recording_replays(change):
    plain = play_duel("membot", plan=PLAN)
    changed = play_duel("membot", plan=replace(PLAN, schedule={4: change}), record="run.rec.gz")
    assert (changed.status, changed.trial_ends[:3]) == ("finished", plain.trial_ends[:3])
    assert changed.trial_details[:3] == plain.trial_details[:3]
    assert sorted(changed.trial_ends) == changed.trial_ends != plain.trial_ends
    membot.assert_replays("run.rec.gz")


class Counter(AdvanceBot):
    """Notes the map of each of its lives' ticks."""

    def decide(self, tick):
        vars(self).setdefault("maps", {})[tick.map] = True
        return super().decide(tick)


def test_the_bot_and_a_returning_opponent_are_the_same_objects_throughout():
    bot, first = Counter(1), Counter(2)
    schedule = {3: {"against": "collector", "map": "DM-Foundry"}, 5: {"against": "Counter", "map": "DM-Causeway"}}
    run = play_duel(bot, first, replace(PLAN, schedule=schedule))
    assert (list(bot.maps), list(first.maps)) == (
        ["DM-Courtyard", "DM-Foundry", "DM-Causeway"],
        ["DM-Courtyard", "DM-Causeway"],
    )
    assert [stage["opponent"] for stage in run.stages] == ["Counter", "collector", "Counter"]
    assert all(0 < detail["dealt"] + detail["taken"] < 1500 for detail in run.trial_details)


@pytest.mark.parametrize("game", [{"game": "team-deathmatch", "team_size": 2}, {"free_for_all": True}])
def test_games_of_many_change_their_map_too(game):
    options = {"runs": 1, "trials": 4, "map": "DM-Courtyard", "jobs": 1, "save": False} | game
    plain, changed = (
        compare("veteran", "collector", schedule=schedule, **options).matches[1].runs[0]
        for schedule in ({}, "3:map=DM-Foundry")
    )
    assert (changed.status, len(changed.outcomes), len(changed.trial_details)) == ("finished", 4, 4)
    assert changed.outcomes[:2] == plain.outcomes[:2] and changed.trial_ends != plain.trial_ends


def test_a_scheduled_comparison_is_saved_resumed_and_reproduced(no_figures):
    Path("mine.py").write_text("import bot\nclass Mine(bot.AdvanceBot): pass")
    options = {"runs": 2, "trials": 4, "map": "DM-Courtyard", "jobs": 1, "world": "A", "out": "out"}
    schedule = ["2:world=B", "3:Against=mine.py:Mine,label=mine", "3:map=DM-Foundry", "4:world=A"]
    first = compare("membot", schedule=schedule, record=True, **options)
    rows = list(csv.DictReader(Path("out/trials.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["world"], row["opponent"], row["map"]) for row in rows[:4]] == [
        ("A", "advancebot", "DM-Courtyard"),
        ("B", "advancebot", "DM-Courtyard"),
        ("B", "mine", "DM-Foundry"),
        ("A", "mine", "DM-Foundry"),
    ]
    one, two = (run.stages for run in first["membot"].runs)
    assert one[0]["damage"] == two[0]["damage"] != one[1]["damage"]
    early, late = (sum(rule["seconds"] for rule in one[n]["learned"]["bot"]["weapons"]) for n in (0, 3))
    assert early < late
    assert (open_results("out").matches, open_results("out").stages) == (first.matches, first.stages)
    assert "advancebot and mine in turn" in str(first) and "World B" in Path("out/report.html").read_text("utf-8")
    with pytest.raises(SystemExit, match="0"):
        main([*shlex.split(reproduction(first).text)[1:], "--out", "again", "--jobs", "1"])
    assert open_results("again").to_json() == first.to_json()
    Path("mine.py").write_text("import bot\nclass Mine(bot.Collector): pass")
    with pytest.raises(UsageError, match="opponent mine was"):
        compare("membot", schedule=schedule, record=True, **options)


@pytest.mark.parametrize("failure", ["1 / 0", "__import__('os')._exit(1)"])
def test_a_later_opponent_that_fails_is_the_one_that_forfeits(failure):
    Path("bad.py").write_text(f"import bot\nclass Bad(bot.Bot):\n def decide(self, tick): {failure}")
    result = compare("collector", schedule="2:against=bad.py:Bad", runs=1, trials=3, save=False)
    assert (result.forfeits, len(result["collector"].runs[0].outcomes)) == ({"bad.py:Bad": 1}, 1)


def test_a_return_is_set_beside_the_first_meeting_and_the_win_rate_steps_at_the_change():
    schedule = {4: {"world": "B"}, 8: {"world": "A"}}
    result = replace(comparison(match("a", "x", [-1] * 3 + [1] * 7), world="A", schedule=schedule), schedule=schedule)
    views = stages.views_of(result, result["a"])
    assert [(view.title, view.opening_score().mean) for view in views] == [
        ("world A", -3),
        ("world B", 4),
        ("world A", 3),
    ]
    assert [view.gain_on_return() and view.gain_on_return().mean for view in views] == [None, None, 6]
    rates = [rate[0] for stage in result.stages for rate in stages.win_rates(result, result["a"], stage)]
    assert rates == [0] * 3 + [100] * 7
    assert "Trials won (%)" in render_report(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schedule": "world=B"}, "TRIAL:KEY=VALUE"),
        ({"schedule": "0:world=B"}, "counted from 1"),
        ({"schedule": "5:seed=3"}, "`seed` cannot be scheduled"),
        ({"schedule": "5:world=B,map=DM-Foundry"}, "a world's name"),
        ({"schedule": ["5:world=B", "5:World=C"]}, "two values of `world`"),
        ({"schedule": "26:world=B"}, "only 25 trials"),
        ({"schedule": "5:against=nobody"}, "no bot named"),
        ({"schedule": "1:world=B", "world": "A"}, "both set `world`"),
        ({"schedule": "5:against=veteran", "bots": ["rlbot", "membot"], "round_robin": True}, "cannot change"),
        ({"schedule": "5:map=DM-Foundry", "bots": "exec:python bot.py {port}"}, "lose what it has learned"),
        ({"world": "A", "server": "127.0.0.1:1"}, "no world and no schedule"),
    ],
)
def test_a_wrong_schedule_is_refused_before_play(options, message):
    with pytest.raises(UsageError, match=message):
        prepare(membot.load_config(compare=options))


def test_a_change_at_the_first_trial_is_how_the_runs_begin():
    experiment = prepare(membot.load_config(compare={"schedule": {1: {"against": "veteran", "world": 7}}}))
    assert (experiment.lineup.opponents[0].label, experiment.plans[0].world) == ("veteran", "7")
