"""Simulate how often a comparison gives a false verdict and how many runs it needs, with and without --until-decided.

    python -m scripts.studies.stopping

No match is played. Each trial is won with a chance whose log odds are the sum of the bot's true advantage, a random
term for the pair of runs, and another for the run. *Luck* is the standard deviation of each random term. At a luck of
2, most runs are one-sided. The *gap* is the true mean score of a run.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from membot.comparison.analysis import sequential
from membot.comparison.analysis.statistics import ERROR_RATE, Floats, estimate, verdicts
from membot.comparison.running.experiment import MOST_RUNS_UNTIL_DECIDED
from scripts.studies.common import SEED, table

TRIALS, REPEATS = 25, 5000
LUCK = 0.4  # gives scores a standard deviation of 8; in the arena it is 5 to 7


class Simulated(NamedTuple):
    """`Simulated` holds the results of many comparisons that play until they are decided.

    Attributes:
        decided: The share of the comparisons that reached any verdict.
        runs: The mean number of runs that were played until the first verdict, or until the limit.
    """

    decided: float
    runs: float


def scores(rng: np.random.Generator, repeats: int, runs: int, luck: float, gap: float) -> Floats:
    """Return simulated scores whose true mean is `gap`, with a row for each comparison and a column for each run."""
    luck_of_a_run = luck * 2**0.5 * stats.norm.ppf(np.linspace(0.0005, 0.9995, 1000))
    lead = optimize.brentq(lambda odds: TRIALS * (2 * special.expit(odds + luck_of_a_run).mean() - 1) - gap, -9, 9)
    edge = lead + rng.normal(0, luck, (repeats, runs // 2)).repeat(2, axis=1) + rng.normal(0, luck, (repeats, runs))
    return 2.0 * rng.binomial(TRIALS, special.expit(edge)) - TRIALS


def simulate(repeats: int, luck: float = LUCK, gap: float = 0, bots: int = 1) -> Simulated:
    """Simulate comparisons that test for a verdict after every pair of runs.

    By Holm's method, the first verdict needs a p-value of at most `ERROR_RATE` divided by the number of claims.
    """
    rng, runs = np.random.default_rng(SEED), MOST_RUNS_UNTIL_DECIDED
    means = [scores(rng, repeats, runs, luck, gap).reshape(repeats, -1, 2).mean(axis=2) for _ in range(bots)]
    claims = means + [first - second for first, second in combinations(means, 2)]
    least = np.min([sequential.p_values(sign * claim) for claim in claims for sign in (1, -1)], axis=0)
    still_open = least > ERROR_RATE / len(claims)
    return Simulated(1 - still_open[:, -1].mean(), np.minimum(2 * still_open.sum(axis=1) + 2, runs).mean())


def fixed(runs: int, luck: float = LUCK, gap: float = 0) -> float:
    """Return the share of comparisons with a fixed number of runs that reach a verdict."""
    found = [verdicts([estimate(each)]) for each in scores(np.random.default_rng(SEED), REPEATS, runs, luck, gap)]
    return 1 - found.count(["undecided"]) / REPEATS


def false_verdicts(luck: float) -> list[object]:
    """Return the row for equal bots at this luck, where every verdict is false."""
    shares = [fixed(8, luck), fixed(24, luck), *(simulate(REPEATS, luck, bots=bots).decided for bots in (1, 4))]
    return [luck, *(f"{share:.1%}" for share in shares)]


def true_verdicts(gap: float) -> list[object]:
    """Return the row for bots that differ by this true gap."""
    found = simulate(REPEATS, gap=gap)
    shares = [found.decided, *(fixed(runs, gap=gap) for runs in (24, 48, 96))]
    return [gap, f"{found.runs:.0f}", *(f"{share:.1%}" for share in shares)]


def main() -> None:
    print(f"False verdicts on equal bots, in {REPEATS:,} comparisons of {TRIALS} trials for each cell:\n")
    header = ["Luck", "8 runs", "24 runs", "Until decided", "Until decided, four bots"]
    print(table(header, map(false_verdicts, (LUCK, 2))))
    print(f"\nWith a true gap, and luck {LUCK}:\n")
    header = ["True gap", "Until decided: mean runs", "decided", "Decided by 24 runs", "48", "96"]
    print(table(header, map(true_verdicts, (2.5, 5, 10))))
    print(f"\nSeed {SEED}.")


if __name__ == "__main__":
    main()
