"""The studies' scripts, and at small sizes the claims that rest on them."""

import statistics

import pytest

from memory import Effectiveness, GreatestCue
from scripts.benchmarks.interface_timings import Timing
from scripts.benchmarks.interfaces import cells
from scripts.studies import real_sight, sighting
from scripts.studies.effectiveness import shares
from scripts.studies.stopping import simulate
from tests.support.surveyed_maps import hut


def test_the_default_learns_an_invented_task_better_than_the_papers_form():
    ours, papers = (
        statistics.mean(shares(kind, seed)[-1] for seed in range(6)) for kind in (Effectiveness, GreatestCue)
    )
    assert ours > max(0.75, papers + 0.1)


@pytest.mark.parametrize(("luck", "bots"), [(0.4, 1), (2.0, 1), (0.4, 2)])
def test_equal_bots_get_a_verdict_in_at_most_one_comparison_of_twenty(luck, bots):
    assert simulate(5000, luck=luck, bots=bots).decided <= 0.05


def test_a_gap_of_five_is_found_in_a_fraction_of_the_runs_allowed():
    found = simulate(500, gap=5)
    assert found.decided > 0.99 and found.runs < 45


def test_a_copy_is_scored_against_a_file_of_the_games_sight(tmp_path):
    item, (here, there) = hut().items[0].point, (start.id for start in hut().starts)
    (file := tmp_path / "sight.csv").write_text(f"{there},{item},1\n{here},{item},1\n{here},{there},0\n")
    sight = real_sight.score(hut(), real_sight.read_pairs(file))
    assert (sight.seen, sight.seen_in_copy, sight.hidden, sight.hidden_in_copy) == (2, 1, 1, 1)
    pairs = real_sight.read_pairs(file)
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")  # as a spreadsheet saves it
    assert real_sight.read_pairs(file) == pairs
    with pytest.raises(ValueError, match=r"has no point DM-Other\.PathNode0"):
        real_sight.score(hut(), {(here, "DM-Other.PathNode0"): True})
    file.write_text(f"{here},{there},yes\n")
    with pytest.raises(ValueError, match="a 0 or a 1"):
        real_sight.read_pairs(file)


def test_what_another_release_lacks_is_a_dash():
    row = {(1, 0): Timing("x", 5, "halls", 1.0), (10, 0): Timing("x", 50, "halls", 20.0, "9 MiB")}
    assert list(cells(row, [1, 10], 2)) == ["5 halls", "1.000", "-", "50 halls", "20.000 (9 MiB)", "-", "2.00", "-"]


def test_the_manuals_example_of_a_sighting_can_be_found_again():
    text = sighting.report(2012)
    assert "PLR {Id DM-Courtyard." in text
    assert "| After the episode |" in text
