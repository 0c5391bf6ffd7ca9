"""What the report says of each kind of comparison, and how it reads on a phone and on paper."""

import re
from dataclasses import replace

import pytest

from membot import UsageError, compare
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.report import figures, summary
from membot.comparison.report.page import render_report
from tests.support.comparisons import comparison, match

WON, DRAWN, LOST = [1] * 10, [1, -1] * 5, [-1] * 10


def test_a_bot_that_always_crashes_late_has_one_rank_everywhere(no_figures):
    late = {"status": "crashed", "forfeited_by": "bot"}
    matches = match("best", "a", [1] * 9, **late), match("best", "b", [1] * 9, **late), match("a", "b", WON)
    result = comparison(*matches, round_robin=True)
    saved = result.to_json()
    assert saved["ranking"] == list(saved["ratings"]) == summary.listed_bots(result) == ["a", "b", "best"]
    assert "ranked last, whatever it scored" in str(result) and "ranked last" in render_report(result)


@pytest.mark.parametrize(
    ("second", "verdict"), [(LOST, "and its lead is decided."), (WON, "and its lead is decided over 1 of the 2 other")]
)
def test_a_sweeps_headline_names_the_value_that_leads(second, verdict, no_figures):
    scores = {"0.1": LOST, "0.5": WON, "0.9": second}
    sweep = {f"m,rate={value}": SweepPoint("m", {"rate": value}) for value in scores}
    result = comparison(*(match(f"m,rate={value}", "x", each) for value, each in scores.items()), sweep=sweep)
    assert re.search(f"<h1[^>]*>For m, rate=0.5 has the highest score, {verdict}", render_report(result))


def test_each_opponent_has_a_panel_and_the_hardest_is_named():
    result = comparison(match("a", "easy", WON), match("a", "hard", [-1] * 7 + [1] * 3))
    assert "The hardest opponent is hard, against which the score is -4.0." in str(result)
    for draw in figures.scores, figures.score_by_trial:
        assert re.findall(r">Against (\w+)<", figures.as_svg(draw, result, figures.PAPER)) == ["easy", "hard"]


def test_a_flag_match_that_could_only_stall_is_refused():
    with pytest.raises(UsageError, match="Neither collector nor membot ever goes for a flag"):
        compare("veteran", "collector", "membot", round_robin=True, game="capture-the-flag", save=False)


def test_words_that_the_font_lacks_are_numbered_in_saved_figures_with_a_key(monkeypatch):
    drawn = []
    monkeypatch.setattr(figures, "_saved", lambda *_, **__: b"")
    monkeypatch.setattr(figures, "score_by_trial", lambda _, result: drawn.append(result.bots))
    files = figures.figure_files(comparison(match("小明.py:Bot", "x", WON), match("Zoë 红", "x", WON)))
    assert (drawn, files["key.txt"].decode()) == ([["[1].py:Bot", "Zoë [2]"]], "[1] 小明\n[2] 红\n")


def test_a_free_for_all_says_when_a_bot_failed_and_nothing_of_sides(tmp_path, no_figures):
    (tmp_path / "late.py").write_text(
        "import bot\nclass Late(bot.AdvanceBot):\n def learn(self, event): assert self.trials_ended < 3"
    )
    options = {"free_for_all": True, "runs": 1, "trials": 5, "map": "DM-Courtyard", "save": False}
    page = render_report(compare(f"{tmp_path / 'late.py'}:Late", "collector", **options))
    assert "after 3 trials" in page and "swap sides" not in page and "Figure 10" not in page


def test_a_comparison_with_no_verdict_names_the_next_step():
    assert "--until-decided" in str(comparison(match("a", "x", DRAWN)))
    assert "--until-decided" not in str(comparison(match("a", "x", WON)))


@pytest.fixture
def report(page, tmp_path, no_figures):
    error = "Traceback\n" + "a_long_name_in_a_traceback" * 12 + "END_OF_ERROR"
    rules = {"rules": [{"if": "hurt", "then": "escape", "value": 1, "visits": 2}]}
    opponents = ("advancebot", "marksman", "randombot", "collector")
    matches = [match(bot, other, WON, knowledge=rules, viewer="v.html") for bot in "abc" for other in opponents]
    matches[0] = match("a", "advancebot", [1], status="crashed", forfeited_by="bot", detail=error, knowledge=rules)
    result = comparison(*matches, bots=[f"a_folder_with_a_long_name/bot_{n}.py:MyBot" for n in range(6)])
    (tmp_path / "report.html").write_text(render_report(replace(result, folder=tmp_path)), encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    return page


def test_on_paper_nothing_is_cut_off_folded_away_or_without_its_header(report):
    report.set_viewport_size({"width": 700, "height": 1000})  # about the width of a page
    report.emulate_media(media="print")
    hidden = "[...document.querySelectorAll('thead, details table, details .runs')].filter(e => !e.checkVisibility())"
    cut = "[...document.querySelectorAll('html, pre, .scroll')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    assert report.evaluate(f"[{hidden}, {cut}].flat().map(e => e.outerHTML.slice(0, 80))") == []
    assert len(re.findall(rb"/Type /Page\b", report.pdf())) > 2


def test_on_a_phone_no_header_breaks_inside_a_word_and_links_can_be_tapped(report):
    report.set_viewport_size({"width": 390, "height": 720})
    report.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    lines = """th => { const range = document.createRange(); range.selectNodeContents(th);
        return /^[a-z]+$/i.test(th.textContent.trim()) ? range.getClientRects().length : 0 }"""
    assert report.evaluate(f"Math.max(...[...document.querySelectorAll('thead th')].map({lines}))") == 1
    link = report.locator(".runs a[href]").first.bounding_box()
    assert min(link["width"], link["height"]) >= 40
    assert report.evaluate("document.documentElement.scrollWidth") == 390
