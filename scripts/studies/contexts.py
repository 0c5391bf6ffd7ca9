"""MemBot with and without contexts, as weapon strengths go A, B, A and as they stay. Prints a Markdown table.

python -m scripts.studies.contexts [--runs 30] [--seed 1000]
"""

import time
from bisect import bisect
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from bot import Event, Gun, MemBot
from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.learning.distance import scaled
from bot.learning.numbering import GUN_SLOTS
from bot.learning.shared_guns import SharedChoice
from bot.learning.weapons import all_fire
from mapdata import STANDARD_MAPS
from membot.comparison.analysis.statistics import estimate
from membot.matches.duel import play_duel
from membot.matches.plan import Run, RunPlan, plan_runs
from memory.contexts.contextual import ContextualEffectiveness
from memory.sharing import step_of
from scripts.studies.common import finished, parse_options, print_row

CHANGE, RETURN, TRIALS = 30, 60, 100  # trials played when B begins, when A returns, and in all
B = dict.fromkeys(["rocket_launcher", "flak_cannon", "minigun", "link_gun", "bio_rifle"], 0.25) | dict.fromkeys(
    ["assault_rifle", "shock_rifle", "lightning_gun", "classic_sniper_rifle"], 3.0
)
MARGIN = 0.05  # weapon choice has recovered when it is this near to what it was before the change
PROBES = 40


class ProbedBot(MemBot):
    """After each trial, notes what its memory would choose in the commonest fights of the first phase."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.fights: Counter[tuple[tuple[Gun, ...], int]] = Counter()
        self.shares: list[float] = []
        self.trials = 0

    def follow(self, run: Run) -> None:
        """Events would miscount the trials: a kill that lands while the bot is dead has none."""
        self.trials = len(run.outcomes)

    def learn(self, event: Event) -> None:
        super().learn(event)
        if len(self.shares) < CHANGE and event.before.distance is not None and event.before.armed:
            self.fights[event.before.guns, int(round(event.before.distance, -2))] += 1
        while len(self.shares) < self.trials:
            self.probe()

    def probe(self) -> None:
        self.shares.append(self.share())

    def share(self) -> float:
        """The damage a second of its choices under the stock rules, as a share of the best that it held."""
        assert isinstance(self.guns, SharedChoice)
        chosen = best = 0.0
        number = self.episodes.names.guns.gun_number
        for (guns, distance), times in self.fights.most_common(PROBES):
            rates = {number(gun): DAMAGE_PER_SECOND[gun][bisect(BANDS, distance)] for gun in guns}
            values = self.guns.rates.values[:, step_of(scaled(distance))]
            chosen += times * rates[max(rates, key=values.item)]
            best += times * max(rates.values())
        return chosen / best if best else 0.0


class ContextBot(ProbedBot):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.guns.memory = self.contexts = ContextualEffectiveness(GUN_SLOTS, all_fire, self.guns.memory.settings)
        self.noticed: list[tuple[int, bool]] = []  # the trials played, and whether it took the change for a return
        self._context = 0

    def probe(self) -> None:
        super().probe()
        if self.contexts.context != self._context:
            self._context = self.contexts.context
            self.noticed.append((len(self.shares), self.contexts.changes[-1].returned))


def play(kind: type[ProbedBot], plan: RunPlan) -> tuple[Any, list[int]]:
    bot = kind(plan.bot_seed)
    return bot, finished(play_duel(bot, "advancebot", plan, progress=bot.follow)).outcomes


def figures(bot: ProbedBot, outcomes: list[int]) -> list[float]:
    shares = np.pad(bot.shares, (0, TRIALS), mode="edge")[:TRIALS]  # no event follows the last trial
    before = shares[CHANGE - 1]
    recovery = np.append(shares[RETURN - 1 : -1] >= before - MARGIN, True).argmax()
    quality = [100 * share for share in (before, shares[RETURN - 1], shares[RETURN + 9], shares[-1])]
    return [float(recovery), *quality, sum(outcomes[CHANGE:RETURN]), sum(outcomes[RETURN:])]


def main() -> None:
    options = parse_options(__doc__)
    plain, ours, noticed, alarms, costs = [], [], [], 0, []
    for plan in plan_runs(options.runs, STANDARD_MAPS, options.seed, trials=TRIALS):
        changing = replace(plan, damage={CHANGE + 1: B, RETURN + 1: {}})
        plain.append(figures(*play(ProbedBot, changing)))
        bot, outcomes = play(ContextBot, changing)
        ours.append(figures(bot, outcomes))
        noticed.append(bot.noticed)
        bot, outcomes = play(ContextBot, plan)
        alarms += len(bot.contexts.changes)
        # Until an alarm the two bots play the very same match, so a run with none costs exactly nothing.
        costs.append(sum(outcomes) - sum(play(ProbedBot, plan)[1]) if bot.contexts.changes else 0)

    print_row(["A, B, A", "Without contexts", "With contexts", "Difference"])
    print_row(["---"] * 4)
    names = [f"Trials to recover (at most {TRIALS - RETURN})"]
    names += [f"Weapon choice after trial {trial}, %" for trial in (CHANGE, RETURN, RETURN + 10, TRIALS)]
    names += [f"Score, trials {CHANGE + 1}-{RETURN}", f"Score, trials {RETURN + 1}-{TRIALS}"]
    for name, without, with_them in zip(names, np.transpose(plain), np.transpose(ours), strict=True):
        print_row([name, f"{without.mean():.1f}", f"{with_them.mean():.1f}", estimate(with_them - without)])
    print()
    for what, start, end in ("change", CHANGE, RETURN), ("return", RETURN, TRIALS):
        delays = [
            [at - start for at, back in run if start < at <= end and (back or what == "change")] for run in noticed
        ]
        firsts = [run[0] for run in delays if run] or [np.nan]
        print(f"The {what}: recognised in {sum(map(bool, delays))} runs, after {np.median(firsts):g} trials (median).")
    print(
        f"With no change: {alarms} alarms in {options.runs * TRIALS} trials; they moved the score by {estimate(costs)}."
    )
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
