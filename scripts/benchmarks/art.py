"""This benchmark times one step of fusion ART beside artlib's.

    python -m scripts.benchmarks.art

Both networks hold the same categories (4 channels of 4 values, complement coded, vigilance 0.9) and are shown the same
known inputs. That is artlib's best case, since its time for a new input grows with the square of the categories.
The two take turns, so that a change in the machine's load falls on both. It needs the `dev` extra.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import artlib
import numpy as np

from memory import Channel, FusionART
from memory.checks import Floats
from scripts.studies.common import parser_for, positive, table

CHANNELS, SIZE, RHO, ALPHA = 4, 4, 0.9, 0.1
ROUNDS = 7
ROUND_SECONDS = 0.05  # long enough for the CPU clock of Windows, which ticks every 16 ms


def coded(sample: Floats) -> Floats:
    """Return a sample as artlib takes it: one row, with each channel followed by its complement."""
    return np.hstack([sample, 1 - sample]).reshape(1, -1)


def networks(categories: int, rng: np.random.Generator) -> tuple[FusionART, Any, list[Floats]]:
    """Return our network grown to a size, artlib's with the same weights, and the samples that made them."""
    ours = FusionART([Channel(SIZE, alpha=ALPHA, gamma=1 / CHANNELS, rho=RHO)] * CHANNELS)
    samples = []
    while len(ours) < categories:
        samples.append(rng.random((CHANNELS, SIZE)))
        ours.learn(list(samples[-1]))
    modules = [artlib.FuzzyART(rho=RHO, alpha=ALPHA, beta=1.0) for _ in range(CHANNELS)]
    theirs = artlib.FusionART(modules, [1 / CHANNELS] * CHANNELS, [2 * SIZE] * CHANNELS)
    theirs.partial_fit(coded(samples[0]), match_tracking="MT~")
    for k, module in enumerate(modules):  # training artlib to this size would take days
        module.W = list(ours.weights(k).copy())
        module.weight_sample_counter_ = [1] * categories
    theirs.weight_sample_counter_ = [1] * categories
    return ours, theirs, samples


def microseconds(step: Callable[[Any], object], inputs: list[Any]) -> float:
    """Return the mean processor time of a step, in microseconds, over as many steps as fit in one round."""
    start, steps, batch = time.process_time(), 0, 1
    while (spent := time.process_time() - start) < ROUND_SECONDS:
        for index in range(steps, steps + batch):
            step(inputs[index % len(inputs)])
        steps, batch = steps + batch, 1 + steps // 4
    return 1e6 * spent / steps


def measure(categories: int, rng: np.random.Generator) -> list[str]:
    """Return the table's row for networks with this many categories."""
    ours, theirs, samples = networks(categories, rng)
    shown = [samples[index] for index in rng.permutation(len(samples))[:1000]]
    our_inputs, their_inputs = [list(sample) for sample in shown], [coded(sample) for sample in shown]
    steps: list[tuple[Callable[[Any], object], list[Any]]] = [
        (ours.learn, our_inputs),
        (lambda row: theirs.partial_fit(row, match_tracking="MT~"), their_inputs),
        (ours.recall, our_inputs),
        (theirs.predict, their_inputs),
    ]
    rounds = [[microseconds(*step) for step in steps] for _ in range(ROUNDS)]
    if len(ours) != categories or theirs.n_clusters != categories:
        raise RuntimeError("a known input made a new category, so the two networks no longer do the same work")
    learn, their_learn, recall, their_recall = map(statistics.median, zip(*rounds, strict=True))
    figures = categories, learn, their_learn, their_learn / learn, recall, their_recall, their_recall / recall
    return [f"{figure:,.0f}" for figure in figures]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("categories", type=positive, nargs="*", default=[100, 1_000, 10_000])
    args = parser.parse_args()
    header = ["Categories", "Learn, µs", "artlib", "Ratio", "Recall, µs", "artlib", "Ratio"]
    print(table(header, (measure(count, np.random.default_rng(args.seed)) for count in args.categories)))


if __name__ == "__main__":
    main()
