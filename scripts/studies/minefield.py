"""Measure procedural memory on the minefield: python -m scripts.studies.minefield [VARIANT...] [--seeds 20]"""

import argparse
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

from examples.minefield import LEARNERS, STATE_SIZE, TURNS, Learner, make_learner, train
from memory import FalconSettings, ReplaySettings, TDFalcon
from memory.channels import Vector


class LiteralFalcon(TDFalcon):
    """The paper as printed: a terminal step is one more TD step, with nothing to follow it."""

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


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure procedural memory on the minefield.")
    parser.add_argument("variants", nargs="*", default=list(LEARNERS), help=f"among {', '.join(VARIANTS)}")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    if not set(arguments.variants) <= set(VARIANTS) or arguments.seeds < 1:
        parser.error(f"give at least one seed, and variants among {', '.join(VARIANTS)}")
    print("| Learner | Trials 1-500 | 501-1,000 | 1,001-1,500 | 1,501-2,000 | Worst seed | Rules |")
    print("|---|---|---|---|---|---|---|")
    for name in arguments.variants:
        learners = [VARIANTS[name]() for _ in range(arguments.seeds)]
        runs = [list(train(learner, seed)) for seed, learner in enumerate(learners)]
        means = " | ".join(f"{statistics.mean(block):.1f}" for block in zip(*runs, strict=True))
        worst, rules = min(run[-1] for run in runs), statistics.mean(map(len, learners))
        print(f"| {name} | {means} | {worst:.1f} | {rules:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
