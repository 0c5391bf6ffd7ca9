"""Searches for the best fixed tables from state to behaviour and from distance to weapon, and scores them.

    python -m scripts.studies.ceiling [--rounds 3] [--tables 100] [--jobs N]

The score of the best tables is about what there is to learn with the learners' state and actions. The search is the
cross-entropy method: play many random tables for one run each, and draw the next round's from the best third. A
run's score is noisy, so it starts near the best simple tables known: always collect, and the measured weapon table.
"""

import argparse
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import membot
from bot import AdvanceBot, Behaviour, Decision, Settings, Tick
from bot.body.gun_choice import TableChoice
from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.builtin.advancebot import advance_rule
from bot.learning.state import COLLECT_ITEMS, ENGAGE, ESCAPE, RUN_AROUND, State, StateCoding
from mapdata import STANDARD_MAPS
from membot.matches.plan import RunPlan, plan_runs

CODING = StateCoding()
OPEN = {
    0.0: (COLLECT_ITEMS, RUN_AROUND),
    0.5: (COLLECT_ITEMS, RUN_AROUND, ENGAGE),
    1.0: (COLLECT_ITEMS, ESCAPE, ENGAGE),
}
NEAR = 650  # a weapon's figures are scaled by one factor up to here, and by another beyond
HEAD_START = 3  # extra weight for the first option of each entry
SEARCH_SEED, SCORING_SEED = 9000, 2012

Key = State | tuple[str, bool]  # a state; or a weapon, and whether it is near
Table = dict[Key, float]
OPTIONS: dict[Key, tuple[float, ...]] = {
    **{state: OPEN[state[1]] for state in product((0.0, 0.5, 1.0), OPEN, (0.0, 1.0))},
    **{(weapon, near): (1.0, 0.6, 1.6) for weapon, _ in DAMAGE_PER_SECOND for near in (True, False)},
}


class TableBot(AdvanceBot):
    """AdvanceBot, except where the table has an entry."""

    def __init__(self, table: Table, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        self._table = table
        near = [edge <= NEAR for edge in BANDS] + [False]
        self.gun_choice = TableChoice(
            {
                gun: tuple(value * table.get((gun[0], close), 1) for value, close in zip(values, near, strict=True))
                for gun, values in DAMAGE_PER_SECOND.items()
            }
        )

    def decide(self, tick: Tick) -> Decision:
        entry = self._table.get(CODING.state(tick))
        behaviour = Behaviour(int(entry)) if entry in CODING.allowed(tick) else advance_rule(tick)[0]
        return Decision(behaviour, self.gun_choice.select(tick).gun)


def score(table: Table, plan: RunPlan) -> int:
    run = membot.play_duel(partial(TableBot, table), "advancebot", plan)
    if run.status == "crashed":
        raise RuntimeError(run.detail)
    return run.score


def search(rounds: int, size: int, jobs: int | None) -> Table:
    rng = random.Random(SEARCH_SEED)
    start = {key: Counter([*options, *[options[0]] * HEAD_START]) for key, options in OPTIONS.items()}
    weights = start
    with ProcessPoolExecutor(jobs) as pool:
        for number in range(rounds):
            tables = [{key: rng.choices([*of], [*of.values()])[0] for key, of in weights.items()} for _ in range(size)]
            scores = list(pool.map(score, tables, plan_runs(size, STANDARD_MAPS, SEARCH_SEED + number)))
            elite = [tables[index] for index in sorted(range(size), key=scores.__getitem__)[-size // 3 :]]
            weights = {key: start[key] + Counter(table[key] for table in elite) for key in OPTIONS}
            print(f"round {number + 1}: mean score {sum(scores) / size:+.1f}", flush=True)
    return {key: of.most_common(1)[0][0] for key, of in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    best = search(args.rounds, args.tables, args.jobs)
    behaviours: Table = {key: entry for key, entry in best.items() if not isinstance(key[0], str)}
    for state in product((0.0, 0.5, 1.0), OPEN, (0.0, 1.0)):
        print(f"IF {CODING.describe(state, state)} THEN {Behaviour(int(best[state])).label}")
    weapons = {key: entry for key, entry in best.items() if key not in behaviours}
    print("Weapon factors, by whether near:", weapons)
    tables = {
        "behaviour table": behaviours,
        "weapon table": weapons,
        "always collect": dict.fromkeys(behaviours, float(COLLECT_ITEMS)),
    }
    bots = {label: partial(TableBot, table) for label, table in tables.items()}
    print(membot.compare(bots, runs=48, seed=SCORING_SEED, jobs=args.jobs, save=False))


if __name__ == "__main__":
    main()
