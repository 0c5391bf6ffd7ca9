"""membot++ with and without contexts, as weapon strengths go A, B, A and as they stay.

    python -m scripts.studies.contexts [--runs 24]

Weapon choice is the damage a second, under the stock rules, of the guns that the memory would choose in the commonest
fights of the first phase, as a share of the best that the bot held there.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from bot import Event, Gun, MemBotPlusPlus, Settings
from bot.builtin.marksman_guns import damage_per_second
from bot.learning.distance import scaled
from bot.learning.episodic.numbering import GUN_SLOTS
from bot.learning.guns.fire import AIMS
from bot.learning.guns.learned import GunsInContext
from mapdata import STANDARD_MAPS
from membot.comparison.analysis.statistics import estimate
from membot.matches.duel import play_duel
from membot.matches.plan import Run, RunPlan, plan_runs
from scripts.studies.common import finished, parser_for, table

CHANGE, RETURN, TRIALS = 30, 60, 90  # trials played when B begins, when A returns, and in all
B = dict.fromkeys(["rocket_launcher", "flak_cannon", "minigun", "link_gun", "bio_rifle"], 0.25) | dict.fromkeys(
    ["assault_rifle", "shock_rifle", "lightning_gun", "classic_sniper_rifle"], 3.0
)
MARGIN = 0.05  # weapon choice has recovered when it is this near to what it was before the change
PROBES = 40


class ProbedBot(MemBotPlusPlus):
    """After each trial, notes what its memory would choose in the commonest fights of the first phase."""

    def __init__(self, seed: int, contexts: bool) -> None:
        super().__init__(seed, Settings(without=() if contexts else ("contexts",)))
        assert isinstance(self.guns, GunsInContext)
        self.gun_memory = self.guns.memory
        self.changes = self.gun_memory.changes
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
            self.shares.append(self.share())

    def share(self) -> float:
        chosen = best = 0.0
        number = self.episodes.names.guns.gun_number
        for (guns, distance), times in self.fights.most_common(PROBES):
            rates = {
                k * GUN_SLOTS + number(gun): damage_per_second(gun, aim, distance)
                for k, aim in enumerate(AIMS)
                for gun in guns
            }
            chosen += times * rates[self.gun_memory.rank(scaled(distance), rates)[0].option]
            best += times * max(rates.values())
        return chosen / best if best else 0.0


def play(plan: RunPlan, contexts: bool) -> tuple[ProbedBot, Run]:
    bot = ProbedBot(plan.bot_seed, contexts)
    return bot, finished(play_duel(bot, "advancebot", plan, progress=bot.follow))


def figures(bot: ProbedBot, run: Run) -> list[float]:
    shares = np.pad(bot.shares, (0, TRIALS), mode="edge")[:TRIALS]  # no event follows the last trial
    before = shares[CHANGE - 1]
    recovery = np.append(shares[RETURN - 1 : -1] >= before - MARGIN, True).argmax()
    quality = [100 * share for share in (before, shares[RETURN - 1], shares[RETURN + 9], shares[-1])]
    return [float(recovery), *quality, sum(run.outcomes[CHANGE:RETURN]), sum(run.outcomes[RETURN:])]


def main() -> None:
    options = parser_for(__doc__, runs=24).parse_args()
    plain, ours, noticed, alarms, costs = [], [], [], 0, []
    for plan in plan_runs(options.runs, STANDARD_MAPS, options.seed, trials=TRIALS):
        changing = replace(plan, damage={CHANGE + 1: B, RETURN + 1: {}})
        plain.append(figures(*play(changing, contexts=False)))
        bot, run = play(changing, contexts=True)
        ours.append(figures(bot, run))
        noticed.append([(trial, change.returned) for trial, change in zip(run.detected, bot.changes, strict=True)])
        run = play(plan, contexts=True)[1]
        alarms += len(run.detected)
        # Until an alarm the two bots play the very same match, so a run with none costs exactly nothing.
        costs.append(run.score - play(plan, contexts=False)[1].score if run.detected else 0)

    names = [f"Trials to recover (at most {TRIALS - RETURN})"]
    names += [f"Weapon choice after trial {trial}, %" for trial in (CHANGE, RETURN, RETURN + 10, TRIALS)]
    names += [f"Score, trials {CHANGE + 1}-{RETURN}", f"Score, trials {RETURN + 1}-{TRIALS}"]
    rows = (
        [name, f"{without.mean():.1f}", f"{with_them.mean():.1f}", estimate(with_them - without)]
        for name, without, with_them in zip(names, np.transpose(plain), np.transpose(ours), strict=True)
    )
    print(table(["A, B, A", "Without contexts", "With contexts", "Difference"], rows), end="\n\n")
    for what, start, end in ("change", CHANGE, RETURN), ("return", RETURN, TRIALS):
        right = ([at for at, back in each if start < at <= end and (back or what == "change")] for each in noticed)
        delays = [trials[0] - start for trials in right if trials]
        after = f", after {np.median(delays):g} trials (median)" if delays else ""
        print(f"The {what} was recognised in {len(delays)} runs{after}.")
    print(
        f"With no change: {alarms} alarms in {options.runs * TRIALS} trials; they moved the score by {estimate(costs)}."
    )
    print(f"{options.runs} runs each. Seed {options.seed}.")


if __name__ == "__main__":
    main()
