"""Whether darwinbot learns: 100 trials against AdvanceBot in the arena, beside randombot. Prints a Markdown table.

python -m scripts.studies.darwinbot [--runs 30] [--seed 1000]
"""

import time

import numpy as np

from bot import Decision, Event, Tick
from bot.builtin.darwinbot import DarwinBot
from mapdata import STANDARD_MAPS
from membot.comparison.analysis.statistics import estimate
from membot.matches.duel import play_duel
from membot.matches.plan import plan_runs
from scripts.studies.common import finished, parse_options, print_row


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


def main() -> None:
    options = parse_options(__doc__)
    ticks: list[float] = []
    ours, chance = [], []
    for plan in plan_runs(options.runs, STANDARD_MAPS, options.seed, trials=100):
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
