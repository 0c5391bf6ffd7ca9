import csv
import io
import json

import pytest

from bot.knowledge import Knowledge, Rule, read_knowledge
from membot.comparison.analysis.knowledge import commonest_rules, weapon_map
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.report.page import render_report
from membot.comparison.report.trials_csv import trials_csv
from membot.errors import UsageError
from membot.imports import ROOT
from tests.support.comparisons import comparison, match

HOSTILE = "=<script>alert(1)</script>$x^$"


def rows_of(result):
    return list(csv.DictReader(io.StringIO(trials_csv(result))))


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


def test_the_verdict_is_in_words_and_says_where_it_was_played(no_figures):
    result = comparison(match("a", "x", [-1] * 10), match("b", "x", [1] * 10), match("c", "x", [1, -1] * 5))
    for text in (str(result), render_report(result)):
        assert text.index("b beats x.") < text.index("a loses to x.") < text.index("undecided whether c")
        assert "b does better than c and a." in text
        assert "not in Unreal Tournament 2004 itself" in text
    assert "Real game results" in render_report(comparison(match("a", "x", [1] * 10), server="game"))


def test_a_round_robin_is_rated_in_order(no_figures):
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
    sweep = {HOSTILE: SweepPoint(HOSTILE, {HOSTILE: HOSTILE, "shift": "-0.5"})}
    result = comparison(broken, bots=[HOSTILE], damage_schedule=[{"trial": 2}], sweep=sweep)
    page = render_report(result)
    assert "<script" not in page
    assert "Of 8 runs, 8 crashed." in page
    rows = rows_of(result)
    assert {row[key] for row in rows for key in ("bot", "opponent", "map", "'" + HOSTILE)} == {"'" + HOSTILE}
    assert rows[0]["shift"] == "-0.5"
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
    assert ">minigun \N{MULTIPLICATION SIGN}0.5</text>" in page
    assert "detected in 8 of 8 runs, after a median of 2 trials: a new context" in page


def test_the_heat_map_weighs_by_seconds_of_fire_in_each_band():
    first = {"weapons": [{"weapon": "w", "low": 200, "high": 400, "value": 10, "seconds": 6}]}
    second = {"weapons": [{"weapon": "w", "low": 100, "high": 100, "value": 50, "seconds": 1}]}
    near, middle, *rest = weapon_map([read_knowledge(first), read_knowledge(second)])["w"]
    assert (near.mean, near.weight, middle.mean, middle.weight) == (20, 4, 10, 3)
    assert not any(cell.weight for cell in rest)


@pytest.mark.parametrize(("side", "sign"), [("bot", -1), ("opponent", 1)])
def test_the_trials_not_played_count_against_the_side_that_failed(side, sign):
    result = comparison(match("a", "x", [-sign] * 2, status="hung", forfeited_by=side))
    found = result.findings[0]
    assert (found.estimate.mean, found.verdict) == (6 * sign, "better" if sign > 0 else "worse")
    assert found.estimate.low * sign > 4 < found.estimate.high * sign
    assert [point.mean * sign for point in result.curve("a")] == [-1, -2, -1, 0, 1, 2, 3, 4, 5, 6]
    assert result["a"].estimate((9, 10)).mean == 2 * sign
    entry = result.to_json()["bots"]["a"]
    assert (entry["mean"], entry["runs"][0]["outcomes"], entry["runs"][0]["score"]) == (6 * sign, [-sign] * 2, 6 * sign)
    rows = rows_of(result)
    assert sum(int(row["outcome"]) for row in rows) == 8 * 6 * sign
    assert [row["forfeited_by"] for row in rows[:10]] == [""] * 2 + [side] * 8
    assert f"{'a' if side == 'bot' else 'x'} forfeited 8: " in str(result)


@pytest.mark.parametrize(("played", "least", "most"), [([1] * 3, -4, 10), ([-1] * 3, -10, 4)])
def test_no_figure_gains_from_a_stall(played, least, most):
    result = comparison(match("a", "x", played, status="stalled"), match("b", "x", [1, -1] * 5))
    found = result.findings[0]
    assert (found.estimate.mean, result.curve("a")[-1].mean, found.verdict) == (least, least, "undecided")
    assert found.estimate.low <= least and found.estimate.high >= most
    assert (found.mirrored().estimate.mean, result.ranking) == (-most, ["b", "a"])


def test_neither_side_of_a_stalled_match_gains_in_rating():
    def ratings(outcomes, **fields):
        others = [match("a", "c", [1, -1] * 5), match("b", "c", [1, -1] * 5)]
        return comparison(match("a", "b", outcomes, **fields), *others, round_robin=True).ratings

    stalled, a_loses, a_wins = ratings([1] * 2, status="stalled"), ratings([1] * 2 + [-1] * 8), ratings([1] * 10)
    assert (stalled["a"].rating, stalled["b"].rating) == pytest.approx((a_loses["a"].rating, a_wins["b"].rating))
    assert stalled["a"].ci95[1] == pytest.approx(a_wins["a"].ci95[1])


def test_no_verdict_rests_on_unfair_runs():
    fair, unfair = match("a", "x", [1] * 10, runs=40), match("a", "x", [1] * 10, runs=40, unfair="Delays differed.")
    result = comparison(unfair, match("b", "x", [-1] * 10, runs=40))
    assert [found.verdict for found in (*result.findings, *result.differences)] == ["undecided", "worse", "undecided"]
    fair.runs[0].unfair = "Delays differed."
    assert comparison(fair).findings[0].verdict == "better"


def test_the_csv_has_each_trials_length_and_no_weapon_for_a_capture():
    details = [
        {"dealt": 0, "taken": 0, "weapon": weapon, "memory_sizes": {}, "opponent_memory_sizes": {}}
        for weapon in ("minigun", "Capture")
    ]
    rows = rows_of(comparison(match("a", "x", [1, 1], trial_ends=[4.5, 12.0], trial_details=details, status="stalled")))
    assert [(row["trial_seconds"], row["killing_weapon"]) for row in rows[:2]] == [("4.5", "minigun"), ("7.5", "")]
    manual = (ROOT / "docs" / "compare.md").read_text(encoding="utf-8")
    assert [name for name in rows[0] if f"`{name}`" not in manual] == []


def test_a_bot_that_crashes_is_rated_below_one_that_loses():
    matches = [
        match("crash", "weak", [], status="crashed", forfeited_by="bot"),
        match("strong", "crash", [], status="crashed", forfeited_by="opponent"),
        match("weak", "strong", [-1] * 10),
    ]
    result = comparison(*matches, round_robin=True)
    assert list(result.ratings) == ["strong", "weak", "crash"]
    assert [result.overall(bot).mean for bot in result.ratings] == [10, 0, -10]
    assert [line.split()[0] for line in str(result).splitlines() if line.endswith("forfeited 16 runs")] == ["crash"]


def test_a_bot_whose_runs_all_failed_comes_last_and_is_marked(no_figures):
    crash = match("crash", "x", [1] * 4, status="crashed", forfeited_by="bot", viewer="viewers/crash-001.html")
    page = render_report(comparison(crash, match("weak", "x", [-1] * 10)))
    table = page[page.index("<h2>Score against") :]
    assert (
        table.index("</i>weak") < table.index("</i>crash") < table.index("forfeited 8 runs") < table.index("</table>")
    )
    assert "<h1>weak and crash lose to x." in page
    assert 'href="viewers/crash-001.html"' in page


def test_several_opponents_give_a_table_of_bots_by_opponents(no_figures):
    scores = {("a", "x"): 10, ("a", "y"): 3, ("b", "x"): 7, ("b", "y"): 0}
    result = comparison(*(match(*sides, [1] * won + [-1] * (10 - won)) for sides, won in scores.items()))
    content = result.to_json()
    assert ("bots" in content, content["against"]) == (False, ["x", "y"])
    assert [(each["bot"], each["other"], each["mean"]) for each in content["matches"] + content["differences"]] == [
        *(("a", "x", 10), ("a", "y", -4), ("b", "x", 4), ("b", "y", -10)),
        ("a", "b", 6),
    ]
    assert (result.overall("a").mean, result["b", "x"].estimate().mean) == (3, 4)
    assert "a and b beat x.\na and b lose to y.\na does better than b." in str(result)
    assert "Bots by opponents" in render_report(result)


def test_the_csv_has_each_trials_details_and_a_sweeps_values():
    detail = {"dealt": 120, "taken": 35, "weapon": "minigun", "memory_sizes": {"procedural": 7}}
    played = match("a,map=2", "x", [1] * 10, trial_details=[detail | {"opponent_memory_sizes": {"item gains": 3}}] * 10)
    row = rows_of(comparison(played, sweep={"a,map=2": SweepPoint("a", {"map": "2", "p.rate": "0.1"})}))[0]
    wanted = {"damage_dealt": "120", "damage_taken": "35", "killing_weapon": "minigun", "procedural_memory_size": "7"}
    wanted |= {"opponent_item_gains_memory_size": "3", "map": "DM-A", "swept_map": "2", "p.rate": "0.1"}
    assert {key: row[key] for key in wanted} == wanted


def test_evidence_decides_what_the_weapon_table_shows(no_figures):
    fired = {"fluke": (900, 0.2), "seldom": (80, 6), "usual": (30, 60)}
    rules = [
        {"weapon": name, "low": 0, "high": 9, "value": value, "seconds": time} for name, (value, time) in fired.items()
    ]
    page = render_report(comparison(match("a", "x", [1] * 10, runs=1, knowledge={"weapons": rules})))
    assert page.index("<th>usual") < page.index("<th>seldom") < page.index("fired too little to be judged: fluke.")
    assert "<th>fluke" not in page


def test_an_unfair_match_is_called_so_beside_each_sides_conditions(no_figures):
    ours = {"skill": 5, "accuracy": 1, "lead": True, "vision_time": 0.25, "delay": 0.0}
    conditions = {"bot": ours | {"skill": 7, "lead": False, "delay": 0.4}, "opponent": ours}
    result = comparison(match("a", "x", [1] * 10, conditions=conditions, unfair="Their skills differed."))
    assert ["a", "7", "1", "off", "0.25", "s", "0.40", "s"] in [line.split() for line in str(result).splitlines()]
    for text in (str(result), render_report(result)):
        assert "a against x was not fair in 8 of 8 runs" in text and "Their skills differed." in text


def test_the_commonest_rules_include_a_rare_action():
    rules = [Rule(f"health is {health}", "collect items", 0.1, health) for health in (90, 80, 70)]
    runs = [Knowledge(rules=[*rules, Rule("health is 5", "escape", 0.2, 3)])]
    assert [rule.visits for rule in commonest_rules(runs, 3)] == [90, 80, 3]
