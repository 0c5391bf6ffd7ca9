import csv
import io
import json
import shlex

import pytest

from membot.cli.main import main
from membot.comparison.analysis.knowledge import weapon_map
from membot.comparison.analysis.results import Comparison, Pairing
from membot.comparison.report.page import CONFIG_NAME, render_report, reproduction
from membot.comparison.report.summary import trials_csv
from membot.config.schema import load_config
from membot.errors import UsageError
from membot.matches.plan import Run

HOSTILE = "=<script>alert(1)</script>$x^$"


def match(bot, opponent, outcomes, runs=8, **fields):
    ends = [float(trial) for trial in range(len(outcomes))]
    fields = {"map": "DM-A", "outcomes": outcomes, "trial_ends": ends} | fields
    return Pairing(bot, opponent, 10, [Run(seed=index // 2, side=index % 2, **fields) for index in range(runs)])


def settings_of(config):
    options = config.compare.model_dump(mode="json", exclude={"password", "jobs", "scheduler", "out"})
    return {"settings": config.settings.model_dump(mode="json"), "compare": options}


def comparison(*matches, server="arena", **options):
    return Comparison(list(matches), server, settings_of(load_config(compare=options)), {"membot": "1"})


def test_windows_and_paired_differences():
    learner, steady = match("a", "x", [-1] * 5 + [1] * 5), match("b", "x", [-1] * 10)
    assert learner.estimate((1, 5)).mean == -5
    assert learner.minus(learner, (6, 10), (1, 5)).mean == 10
    assert learner.minus(steady, (5, 7)).mean == 4
    assert [point.mean for point in learner.curve()] == [-1, -2, -3, -4, -5, -4, -3, -2, -1, 0]
    with pytest.raises(UsageError, match="within trials 1 to 10"):
        learner.scores((0, 5))
    with pytest.raises(UsageError, match="same seed"):
        learner.minus(match("b", "x", [1] * 10, runs=6))


def test_the_verdict_is_in_words_and_says_where_it_was_played():
    result = comparison(match("a", "x", [-1] * 10), match("b", "x", [1] * 10), match("c", "x", [1, -1] * 5))
    for text in (str(result), render_report(result)):
        assert text.index("b beats x.") < text.index("a loses to x.") < text.index("undecided whether c")
        assert "b does better than c and a." in text
        assert "not in Unreal Tournament 2004 itself" in text
    assert "Real game results" in render_report(comparison(match("a", "x", [1] * 10), server="game"))


def test_a_round_robin_is_rated_in_order():
    matches = match("a", "b", [-1] * 9 + [1]), match("a", "c", [1] * 8 + [-1] * 2), match("b", "c", [1] * 10)
    result = comparison(*matches, round_robin=True)
    assert list(json.loads(json.dumps(result.to_json()))["ratings"]) == ["b", "a", "c"]
    assert result["a", "c"].estimate().mean == 6
    assert "b beats a and c." in str(result)
    assert "+8.0 [" in next(line for line in str(result).splitlines() if line.startswith("  b "))
    assert "Ratings and cross table" in render_report(result)


def test_a_users_text_stays_text():
    knowledge = {
        "rules": [{"if": HOSTILE, "then": HOSTILE, "value": 1, "visits": 2}, "not a rule"],
        "weapons": [{"weapon": HOSTILE, "low": 0, "high": 10, "value": 5, "seconds": 9}],
        "changes": [{"trial": 1, "what": HOSTILE}],
    }
    broken = match(HOSTILE, HOSTILE, [1], map=HOSTILE, status="crashed", detail=HOSTILE, knowledge=knowledge)
    result = comparison(broken, bots=[HOSTILE], damage_schedule=[{"trial": 2}])
    page = render_report(result)
    assert "<script" not in page
    assert "Of 8 runs, 8 crashed." in page
    rows = list(csv.DictReader(io.StringIO(trials_csv(result))))
    assert {row[key] for row in rows for key in ("bot", "opponent", "map")} == {"'" + HOSTILE}
    assert [(row["trial"], row["outcome"], row["status"]) for row in rows[:2]] == [
        ("1", "1", "crashed"),
        ("2", "", "crashed"),
    ]


def test_the_report_marks_changes_and_detections():
    noticed = {"changes": [{"trial": 7, "what": "a new context"}]}
    schedule = [{"trial": 6, "scale_damage": {"minigun": 0.5}}]
    page = render_report(
        comparison(match("a", "x", [1] * 10, knowledge=noticed, detected=[7]), damage_schedule=schedule)
    )
    assert ">change 1</text>" in page
    assert "Detected in 8 of 8 runs, after a median of 2 trials: a new context" in page


def test_the_heat_map_weighs_by_seconds_of_fire_in_each_band():
    first = {"weapons": [{"weapon": "w", "low": 200, "high": 400, "value": 10, "seconds": 6}]}
    second = {"weapons": [{"weapon": "w", "low": 100, "high": 100, "value": 50, "seconds": 1}]}
    near, middle, *rest = weapon_map([first, second])["w"]
    assert (near.mean, near.weight, middle.mean, middle.weight) == (20, 4, 10, 3)
    assert not any(cell.weight for cell in rest)


def test_the_reports_command_gives_the_same_settings(tmp_path, monkeypatch):
    options = {"bots": ["my bot.py:A", "rlbot++"], "runs": 3, "map": ["a", "b"], "scale_damage": {"minigun": 0.3}}
    options |= {"record": True, "stall_seconds": 5, "damage_schedule": [{"trial": 4, "scale_damage": {"minigun": 2}}]}
    wanted = load_config(settings={"preset": "paper", "skill": 3}, compare=options)
    command, text = reproduction(settings_of(wanted))
    monkeypatch.chdir(tmp_path)
    (tmp_path / CONFIG_NAME).write_text(text)
    monkeypatch.setattr("membot.logs.configure_logging", lambda *_: None)
    monkeypatch.setattr("membot.comparison.runner.run_comparison", lambda config: exit(config == wanted and 7))
    with pytest.raises(SystemExit, match="7"):
        main(shlex.split(command)[1:])
