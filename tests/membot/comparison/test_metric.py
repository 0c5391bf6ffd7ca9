"""Bots' own measures, and comparisons by any column."""

import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest

import membot
from bot import AdvanceBot
from membot import RunPlan, UsageError, compare, open_results, play_duel
from membot.comparison.analysis.columns import trial_figures
from membot.comparison.report.page import render_report
from tests.support.comparisons import comparison, match


class Teller(AdvanceBot):
    """Measures each trial's outcome as it learns of it, and its number as it decides."""

    def __init__(self, seed, settings, level=1.0):
        super().__init__(seed, settings)
        self.level = level

    def learn(self, event):
        if event.ends_trial and event.outcome:
            self.measure("heard", event.outcome)

    def decide(self, tick):
        self.measure("level", np.float32(self.level))
        self.measure("score", self.trials_ended)
        self.measure("=never", math.nan)
        return super().decide(tick)


@pytest.mark.parametrize("seed", range(3))
def test_a_measure_belongs_to_the_trial_that_it_is_about(seed):
    run = play_duel(Teller, Teller, RunPlan("DM-Courtyard", seed, trials=8))
    ours, theirs = ([trial_figures(run, index, role) for index in range(8)] for role in ("bot", "opponent"))
    assert [each["heard"] for each in ours] == run.outcomes == [-each["opponent_heard"] for each in ours]
    assert [round(each["measured_score"]) for each in ours] == list(range(8))
    assert [a["damage_share"] + b["damage_share"] for a, b in zip(ours, theirs, strict=True)] == pytest.approx([1] * 8)
    assert not any("=never" in each for each in ours)


@pytest.mark.parametrize(("name", "value"), [("", 1), ("a\nb", 1), (3, 1), ("a", "1"), ("a", None), ("a", math.inf)])
def test_a_measure_needs_a_name_and_a_finite_number(name, value):
    with pytest.raises(ValueError, match="measure"):
        membot.Bot().measure(name, value)


def test_a_sweep_is_judged_and_plotted_by_a_measure_and_the_metric_may_change(tmp_path):
    options = {"runs": 8, "trials": 1, "map": "DM-Courtyard", "jobs": 1, "out": tmp_path, "sweep": "level=0.25,0.5"}
    result = compare(Teller, metric="level", **options)
    saved = json.loads((tmp_path / "results.json").read_text())
    assert (saved["metric"], [entry["mean"] for entry in saved["bots"].values()]) == ("level", [0.25, 0.5])
    assert [(each["bot"], each["mean"], each["verdict"]) for each in saved["differences"]] == [
        ("Teller,level=0.5", 0.25, "better")
    ]
    assert "The level of Teller,level=0.5 is higher than that of Teller,level=0.25." in str(result)
    assert ">Mean level</text>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert open_results(tmp_path).to_json() == saved
    rows = list(csv.DictReader(Path(tmp_path, "trials.csv").read_text(encoding="utf-8").splitlines()))
    assert {(row["level"], row["measured_level"]) for row in rows} == {("0.25", "0.25"), ("0.5", "0.5")}
    with pytest.raises(UsageError, match=r"No trial.*heard.*The runs are saved"):
        compare(Teller, metric="levle", **options)
    assert result.by("score").differences[0].estimate.mean == 0


def measured(bot, values, **fields):
    found = match(bot, "x", [1], runs=len(values), **fields)
    for run, value in zip(found.runs, values, strict=True):
        detail = {"dealt": 3, "taken": 0, "opponent_dealt": 1, "opponent_taken": 0, "weapon": ""}
        detail |= {"memory_sizes": {}, "opponent_memory_sizes": {}, "measures": {} if value is None else {"m": value}}
        run.trial_details = [detail]
    return found


def test_small_values_are_judged_on_their_own_scale_and_pairs_without_one_are_left_out(no_figures):
    values = [1e-4 * each for each in (1, 2, 2, 3, 1, 1, 2, 2, 9, 3)]
    result = comparison(
        measured("a", [*values[:9], None]), measured("b", [0] * 10), measured("c", [None] * 10), metric="m"
    )
    assert (result.overall("a").mean, result.overall("a").pairs) == (pytest.approx(1.75e-4), 4)
    assert next((found.bot, found.other, found.verdict) for found in result.differences) == ("a", "b", "better")
    assert (result.ranking, result.to_json()["bots"]["c"]["mean"]) == (["a", "b", "c"], None)
    assert "0.00007 to 0.00028" in str(result)
    assert "no value" in render_report(result)


def test_a_bot_is_set_beside_its_opponent_unless_a_run_is_unfinished():
    sound, stalled = (
        comparison(measured("a", [0] * 8, status=each), metric="damage_share") for each in ("finished", "stalled")
    )
    assert (sound.findings[0].estimate.mean, sound.leads[0].estimate.mean) == (0.75, 0.5)
    assert (sound.findings[0].verdict, stalled.findings[0].verdict) == ("better", "undecided")


def test_runs_stop_when_the_metric_is_decided():
    result = compare(Teller, sweep="level=1,2", metric="level", until_decided=True, trials=1, jobs=1, save=False)
    assert [len(each.runs) for each in result.matches] == [12, 12]


def test_a_metric_that_no_built_in_bot_has_is_refused_before_play():
    with pytest.raises(UsageError, match="Choose from score, damage_share"):
        compare("membot", metric="damage-share", save=False)
