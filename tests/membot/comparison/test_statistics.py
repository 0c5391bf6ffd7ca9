import numpy as np
import pytest
from scipy import stats

from membot.comparison.analysis.ratings import ELO, rate
from membot.comparison.analysis.statistics import Estimate, estimate, verdicts


def equal_bot(rng, runs, trials, luck):
    """Scores of a bot as good as its opponent. Each pair's map favours it or not, and each run has its own luck."""
    edge = np.repeat(rng.normal(0, luck, (runs + 1) // 2), 2)[:runs] + rng.normal(0, luck, runs)
    return 2 * rng.binomial(trials, 1 / (1 + np.exp(-edge))) - trials


def test_the_interval_is_students_t_on_pair_means():
    scores = np.array([3, 9, -5, 1, 11, 7, 1, -3, 5, 15])
    reference = stats.ttest_1samp(scores.reshape(-1, 2).mean(axis=1), 0)
    found = estimate(scores, 25)
    assert (found.low, found.high) == pytest.approx(tuple(reference.confidence_interval()))
    assert found.p_value == pytest.approx(reference.pvalue)


def test_an_advantage_of_one_side_does_not_widen_the_interval():
    scores = np.array([3, 9, -5, 1, 11, 7])
    assert estimate(scores + np.array([10, -10] * 3)) == estimate(scores)


@pytest.mark.parametrize(
    ("runs", "trials", "luck", "bots"),
    [(24, 25, 0.4, 1), (24, 25, 0.4, 4), (7, 25, 0.4, 1), (8, 1, 0, 1), (24, 25, 2, 1)],
)
def test_equal_bots_get_a_verdict_no_more_often_than_stated(runs, trials, luck, bots):
    rng, repeats = np.random.default_rng(1), 1000
    false = 0
    for _ in range(repeats):
        scores = [equal_bot(rng, runs, trials, luck) for _ in range(bots)]
        claims = scores + [first - second for index, first in enumerate(scores) for second in scores[:index]]
        false += set(verdicts([estimate(claim) for claim in claims])) != {"undecided"}
    assert false <= stats.binom.ppf(0.99, repeats, 0.05)


def test_a_real_difference_is_found():
    rng = np.random.default_rng(2)
    found = [verdicts([estimate(equal_bot(rng, 24, 25, 0.2) + 5)]) for _ in range(100)]
    assert found.count(["better"]) >= 90


def test_a_clean_sweep_has_a_verdict_and_an_interval_of_some_width():
    found = estimate([-25] * 8, 25)
    assert (found.mean, found.low) == (-25, -25)
    assert -24 < found.high < -20
    assert verdicts([found]) == ["worse"]


@pytest.mark.parametrize("runs", [1, 2, 3, 6])
def test_too_few_runs_are_undecided(runs):
    found = estimate([25] * runs, 25)
    assert -25 <= found.low < found.high <= 25
    assert verdicts([found]) == ["undecided"]


def test_an_odd_run_counts_in_the_mean():
    assert estimate([1, 1, 1, 1, 11]).mean == 3


def test_a_bot_cannot_win_by_crashing_while_ahead():
    assert verdicts([estimate([3] * 12, 25)]) == ["better"]
    assert verdicts([estimate([3] * 12, 25, unplayed=[22] * 12)]) == ["undecided"]
    assert verdicts([estimate([15] * 12, 25, unplayed=[2] + [0] * 11)]) == ["better"]


def test_verdicts_allow_for_their_number():
    def claims(*p_values):
        return verdicts([Estimate(1, 0, 2, p_value, 12) for p_value in p_values])

    assert claims(0.03) == ["better"]
    assert claims(0.03, 0.04) == ["undecided", "undecided"]
    assert claims(0.04, 0.02) == ["better", "better"]


def test_rating_intervals_cover_the_true_ratings():
    rng, true = np.random.default_rng(3), np.array([150.0, 0.0, -150.0])
    chance = 1 / (1 + np.exp((true[None, :] - true[:, None]) / ELO))
    covered = []
    for _ in range(60):
        won = np.triu(rng.binomial(50, chance, (6, 3, 3)), 1)
        wins = won + np.triu(50 - won, 1).transpose(0, 2, 1)
        covered += [found.ci95[0] < value < found.ci95[1] for found, value in zip(rate(wins), true, strict=True)]
    assert np.mean(covered) >= 0.93


def test_ten_wins_to_one_is_400_points_and_a_sweep_is_finite():
    best, worst = rate(np.array([[[0, 10_000], [1000, 0]]] * 2))
    assert best.rating - worst.rating == pytest.approx(400, abs=0.1)
    best, worst = rate(np.array([[[0, 50], [0, 0]]] * 6))
    assert 0 < best.ci95[0] < best.rating < best.ci95[1] < 2000
    assert rate(np.array([[[0, 3], [1, 0]]]))[0].ci95 is None
