"""Measure what each mechanism of the Darwinist brain adds, on a function that changes and then returns.

    python -m scripts.studies.darwin [--seeds 30] [--seed FIRST]

One model learns the functions A, B, A and B in turn, for 150 iterations each. They have two inputs, and noise of 0.01.
The last two phases are the returns. The model has recovered from a return when its error on a held-out grid falls below
0.07, and its recovery counts as 150 iterations if that never happens. The reported error is the mean over the last 20
iterations of each return.

The inputs follow a random walk. The 20 samples in short-term memory then cover only a small region, so the last two
rows draw independent inputs instead.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.darwin import FIRST_IN_FIRST_OUT, Model, Settings
from scripts.studies.common import parser_for, seeds_of, table

PHASE = 150  # iterations in each context
NOISE = 0.01
STEP = 0.2  # the standard deviation of a step of the random walk that gives the inputs
LEAP = 10.0  # a step so long that inputs are independent, which is the best case for first in, first out
RECOVERED = 0.07  # a model has recovered when its error on the held-out grid is below this
GRID = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 10)] * 2), axis=-1).reshape(-1, 2)

FULL = Settings()
PLAIN = replace(FULL, label=FIRST_IN_FIRST_OUT, long_term=0, purge=False, generalise=False)
VARIANTS = {
    "First in, first out; no long-term memory": PLAIN,
    "+ the label": replace(PLAIN, label=FULL.label),
    "+ purge (first regulation)": replace(FULL, long_term=0),
    "+ long-term memory, seeding: the paper's brain": replace(FULL, recall=False),
    "**+ recall of the context: the whole brain**": FULL,
    "Whole, without purge": replace(FULL, purge=False),
    "Whole, without cross-prediction": replace(FULL, cross_prediction=False),
    "Whole, without promoters": replace(FULL, promoters=False),
    "Whole, without the second regulation": replace(FULL, generalise=False),
    "Whole, label starts first in, first out": replace(FULL, label=FIRST_IN_FIRST_OUT),
    "The same, without the second regulation": replace(FULL, label=FIRST_IN_FIRST_OUT, generalise=False),
}


class Run(NamedTuple):
    """A `Run` holds the results for one seed.

    Attributes:
        recovery: The mean number of iterations to recover from the two returns. No recovery counts as `PHASE`.
        error: The held-out error over the last 20 iterations of each return.
        models: The number of models in long-term memory at the end, for the function that has the most.
    """

    recovery: float
    error: float
    models: int


def truth(context: int, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the values at some points of function A (context 0) or B (context 1), without noise."""
    x, y = points[..., 0], points[..., 1]
    return 0.5 + 0.3 * np.sin(2 * x) + 0.15 * y if context == 0 else 0.5 - 0.25 * x * y - 0.3 * np.tanh(2 * y)


def run(settings: Settings, seed: int, step: float = STEP) -> Run:
    """Train one model through the four phases, with inputs from a random walk of this `step`."""
    rng = np.random.default_rng([seed, 1])
    model = Model(2, 1, settings, seed)
    point = np.zeros(2)
    held_out = np.empty((4, PHASE))
    for phase in range(4):
        expected = truth(phase % 2, GRID)
        for iteration in range(PHASE):
            point = 1 - np.abs((point + rng.normal(0, step, 2) + 1) % 4 - 2)  # reflected at the walls
            model.learn(point, truth(phase % 2, point) + rng.normal(0, NOISE))
            held_out[phase, iteration] = np.sqrt(np.mean((model.predict(GRID)[:, 0] - expected) ** 2))
    recoveries = [np.append(errors[:-1] < RECOVERED, True).argmax() + 1 for errors in held_out[2:]]
    owners = [
        np.argmin(
            [np.abs(truth(context, entry.inputs.astype(float)) - entry.targets[:, 0]).mean() for context in (0, 1)]
        )
        for entry in model.long_term.entries
    ]
    return Run(
        float(np.mean(recoveries)), float(held_out[2:, -20:].mean()), int(np.bincount(owners, minlength=2).max())
    )


def row(name: str, settings: Settings, step: float, seeds: range) -> list[str]:
    """Return the table's row for one variant of the brain."""
    recovery, error, models = np.array([run(settings, seed, step) for seed in seeds]).T
    mean = f"{recovery.mean():.1f} ± {recovery.std(ddof=1) / len(seeds) ** 0.5:.1f}"
    stored = f"{models.mean():.1f} ({models.max():.0f})" if settings.long_term else "-"
    return [name, mean, f"{np.median(recovery):.1f}", f"{error.mean():.3f}", stored]


def main() -> None:
    seeds = seeds_of(parser_for(__doc__, seeds=30).parse_args())
    variants = [(name, settings, STEP) for name, settings in VARIANTS.items()]
    variants += [("Scattered inputs: first in, first out", PLAIN, LEAP), ("Scattered inputs: whole brain", FULL, LEAP)]
    header = [
        "Variant",
        "Iterations to recover, mean ± s.e.",
        "Median",
        "Held-out error",
        "Models a context, mean (most)",
    ]
    print(table(header, (row(*variant, seeds) for variant in variants)))
    print(f"\nSeeds {seeds[0]} to {seeds[-1]}.")


if __name__ == "__main__":
    main()
