"""Whether darwinbot learns: 100 trials against AdvanceBot in the arena, beside randombot. Prints a Markdown table.

python -m scripts.studies.darwinbot [--runs 30] [--seed 1000]
"""

import argparse
import time
from collections.abc import Sequence

import numpy as np

from bot import Decision, Event, Tick
from bot.builtin.darwinbot import DarwinBot
from mapdata import BUNDLED
from membot.comparison.analysis.statistics import estimate
from membot.matches.duel import play_duel
from membot.matches.plan import Run, plan_runs


class TimedDarwinBot(DarwinBot):
    """Notes the CPU-seconds of each tick's learning and deciding together."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.ticks: list[float] = []
        self._spent = 0.0

    def learn(self, event: Event) -> None:
        start = time.process_time()
        super().learn(event)
        self._spent += time.process_time() - start

    def decide(self, tick: Tick) -> Decision:
        start = time.process_time()
        decision = super().decide(tick)
        self.ticks.append(self._spent + time.process_time() - start)
        self._spent = 0.0
        return decision


def finished(run: Run) -> Run:
    if run.status != "finished":
        raise SystemExit(f"The run with seed {run.seed} on {run.map} {run.status}: {run.detail}")
    return run


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    if options.runs < 4 or options.runs % 2:
        parser.error("--runs must be even and at least 4, since runs come in pairs")
    return options


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    options = parse_options(__doc__)
    ticks: list[float] = []
    ours, chance = [], []
    for plan in plan_runs(options.runs, BUNDLED, options.seed, trials=100):
        bot = TimedDarwinBot(plan.bot_seed)
        ours.append(finished(play_duel(bot, "advancebot", plan)).outcomes)
        chance.append(finished(play_duel("randombot", "advancebot", plan)).outcomes)
        ticks += bot.ticks
    print_row(["Score against AdvanceBot", "Trials 1-25", "26-50", "51-75", "76-100", "76-100 less 1-25"])
    print_row(["---"] * 6)
    for name, outcomes in ("darwinbot", ours), ("randombot", chance), ("Difference", np.subtract(ours, chance)):
        quarters = np.reshape(outcomes, (-1, 4, 25)).sum(axis=2).T
        print_row([name, *map(estimate, quarters), estimate(quarters[3] - quarters[0])])
    ms = 1000 * np.array(ticks)
    print(f"\nA tick: mean {ms.mean():.2f} ms, 99th percentile {np.percentile(ms, 99):.1f}, longest {ms.max():.1f}")
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
