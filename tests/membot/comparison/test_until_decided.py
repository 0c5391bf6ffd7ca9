import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from membot import compare, open_results
from membot.comparison.analysis import sequential
from membot.comparison.analysis.ratings import rate
from membot.comparison.running.jobs import PlayedRun


@pytest.mark.parametrize(("t", "pairs"), [(0.0, 5), (2.5, 8), (-4.0, 30)])
def test_the_evidence_is_the_bayes_factor_of_the_t_statistic(t, pairs):
    def weighted(effect):
        prior = effect**2 / sequential.PRIOR_SCALE * stats.norm.pdf(effect, scale=sequential.PRIOR_SCALE**0.5)
        return prior * stats.nct.pdf(t, pairs - 1, effect * pairs**0.5)

    effects = np.linspace(-3, 3, 301)
    factor = integrate.simpson(np.nan_to_num(weighted(effects)), x=effects) / stats.t.pdf(t, pairs - 1)
    assert np.exp(sequential.log_evidence(t, pairs)) == pytest.approx(factor, rel=1e-4)


def test_the_interval_leaves_out_zero_just_when_the_evidence_first_suffices():
    scores = np.random.default_rng(1).normal(3, 5, 200)
    looks = [sequential.estimate(scores[:runs], 25) for runs in range(2, 201, 2)]
    assert [look.low > 0 for look in looks].index(True) == [look.p_value <= 0.05 for look in looks].index(True) > 4
    assert all(later.p_value <= look.p_value for look, later in itertools.pairwise(looks[10:]))


def pretend_to_play(monkeypatch, chances, at_once, played):
    """Each bot wins a trial with its own chance. Of `at_once` runs, the last one started ends first."""

    def result(job):
        run, chance = job.empty_run(), chances[job.seats[1].label]
        won = np.random.default_rng([job.plan.seed, job.plan.side]).random(job.plan.trials) < chance
        run.outcomes, run.trial_ends = (2 * won - 1).tolist(), [1.0] * job.plan.trials
        played.extend(job.names)
        return PlayedRun(job.names[0], run)

    def play(jobs, *_):
        while batch := list(itertools.islice(jobs, at_once)):
            yield from map(result, reversed(batch))

    monkeypatch.setattr("membot.comparison.runner.play_locally", play)


def test_each_match_stops_at_its_verdict_in_whatever_order_runs_end_and_resumes(tmp_path, monkeypatch, no_figures):
    chances = {"randombot": 0.9, "rlbot": 0.44, "membot": 0.5}

    def run(out, at_once, runs):
        played = []
        pretend_to_play(monkeypatch, chances, at_once, played)
        return compare(against=list(chances), until_decided=True, runs=runs, out=tmp_path / out), played

    result, played = run("one", 1, 80)
    assert [found.verdict for found in result.findings] == ["better", "worse", "undecided"]
    easy, close, equal = (len(match.runs) for match in result.matches)
    assert 2 * sequential.FIRST_LOOK <= easy < close < equal == 80
    assert len(played) == easy + close + equal
    assert "--runs was reached with 1 of 3 verdicts open" in str(result)
    run("many", 7, 20)
    resumed, played = run("many", 7, 80)
    assert resumed.matches == result.matches == open_results(tmp_path / "many").matches
    assert not any(name.endswith("-020") for name in played)
    assert len(list((tmp_path / "many" / "runs").iterdir())) == easy + close + equal


def test_a_decided_comparison_ends_early_but_not_before_every_map_is_played(monkeypatch):
    pretend_to_play(monkeypatch, {"advancebot": 1}, 1, [])
    assert len(compare(until_decided=True, save=False)["membot"].runs) == 12
    maps = ["DM-Courtyard"] * 7 + ["DM-Foundry"]
    assert compare(until_decided=True, save=False, map=maps)["membot"].runs[-1].map == "DM-Foundry"


def test_the_text_says_when_a_difference_uses_only_some_runs(monkeypatch):
    pretend_to_play(monkeypatch, {"advancebot": 0.5}, 1, [])
    result = compare("rlbot", "membot", runs=8, save=False)
    assert "both bots have" not in str(result)
    longer, other = result.matches
    uneven = replace(result, matches=[longer, replace(other, runs=other.runs[:4])])
    assert "only the runs that both bots have" in str(uneven)


def test_a_folder_remembers_that_the_scores_chose_when_to_stop(tmp_path, monkeypatch, no_figures):
    pretend_to_play(monkeypatch, {"advancebot": 0.8}, 1, [])
    stopped = compare(until_decided=True, out=tmp_path)["membot"]
    again = compare(runs=len(stopped.runs), out=tmp_path)
    assert again["membot"].estimate() == stopped.estimate() == open_results(tmp_path)["membot"].estimate()
    assert "once played with --until-decided" in str(again)
    fixed = compare(runs=len(stopped.runs), out=tmp_path, overwrite=True)["membot"]
    assert fixed.estimate().low > stopped.estimate().low and fixed.curve()[5].low > stopped.curve()[5].low


def test_ratings_allow_for_the_stopping_too():
    wins = np.random.default_rng(0).integers(5, 20, (8, 3, 3)) * (1.0 - np.eye(3))
    for fixed, stopped in zip(rate(wins), rate(wins, any_time=True), strict=True):
        assert stopped.ci95[0] < fixed.ci95[0] < fixed.rating == stopped.rating < fixed.ci95[1] < stopped.ci95[1]
