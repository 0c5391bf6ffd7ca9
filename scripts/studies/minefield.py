"""Measure procedural memory on the minefield task, which is the usual test of TD-FALCON.

    python -m scripts.studies.minefield [VARIANT...] [--seeds 12]

A vehicle must reach a target past 10 mines on a 16 x 16 field within 30 steps, and is rewarded only at the end. The
figures are the percentages of successful trials for `ReplayFalcon` (`replay`), `TDFalcon` (`default`) and the paper's
rule. `paper-literal` also takes a temporal-difference (TD) step at the end of a trial, where `paper` stores the reward.
"""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

from examples.minefield import LEARNERS, STATE_SIZE, TURNS, Learner, make_learner, train
from memory import FalconSettings, ReplaySettings, TDFalcon
from memory.channels import Vector
from scripts.studies.common import parser_for, seeds_of, table


class LiteralFalcon(TDFalcon):
    """This learner follows the paper as printed: a trial's last step is one more TD step, with no future value."""

    def learn(self, state: Vector, action: int, reward: float, next_state: Vector | None, **options: Any) -> int:
        if next_state is None:
            return super().learn(state, action, reward, state, discount=0.0)
        return super().learn(state, action, reward, next_state, **options)


VARIANTS: dict[str, Callable[[], Learner]] = {
    **{name: partial(make_learner, settings) for name, settings in LEARNERS.items()},
    "default-no-borrowing": partial(make_learner, FalconSettings(lookup_vigilance=0.9)),
    "replay-no-borrowing": partial(make_learner, ReplaySettings(borrow=0)),
    "paper-literal": partial(LiteralFalcon, STATE_SIZE, len(TURNS), FalconSettings.paper(), complement=False),
}


def row(name: str, seeds: range) -> list[str]:
    """Train one variant with each seed, and return its row of the table."""
    learners = {seed: VARIANTS[name]() for seed in seeds}
    runs = [list(train(learner, seed)) for seed, learner in learners.items()]
    means = (f"{statistics.mean(block):.1f}" for block in zip(*runs, strict=True))
    worst, rules = min(run[-1] for run in runs), statistics.mean(map(len, learners.values()))
    return [f"`{name}`", *means, f"{worst:.1f}", f"{rules:,.0f}"]


def main() -> None:
    parser = parser_for(__doc__, seeds=12)
    parser.add_argument("variants", nargs="*", default=[*LEARNERS, "paper-literal"], help=", ".join(VARIANTS))
    arguments = parser.parse_args()
    if unknown := set(arguments.variants) - set(VARIANTS):
        parser.error(f"there is no {min(unknown)}; choose from {', '.join(VARIANTS)}")
    seeds = seeds_of(arguments)
    header = ["Learner", "Trials 1-500", "501-1,000", "1,001-1,500", "1,501-2,000", "Worst seed", "Rules"]
    print(table(header, (row(name, seeds) for name in arguments.variants)))
    print(f"\nSeeds {seeds[0]} to {seeds[-1]}.")


if __name__ == "__main__":
    main()
