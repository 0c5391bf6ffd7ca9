"""Search for the best fixed tables from state to behaviour and from distance to weapon, and score them.

    python -m scripts.studies.ceiling [--rounds 3] [--tables 96] [--runs 48] [--jobs N]

The tables' score against AdvanceBot is a lower bound on what can be learned with their states and actions. The search
is the cross-entropy method: it plays many random tables for one run each, and draws the next round's tables from the
best third. A run's score is noisy, so the search starts near the best simple tables known, which always collect items
and use the measured weapon table.
"""

import random
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np

import membot
from bot import AdvanceBot, Behaviour, Decision, Settings, Tick
from bot.body.gun_choice import TableChoice
from bot.body.weapon_table import BANDS, DAMAGE_PER_SECOND
from bot.builtin.advancebot import advance_rule
from bot.learning.state import COLLECT_ITEMS, ENGAGE, ESCAPE, RUN_AROUND, State, StateCoding
from mapdata import STANDARD_MAPS
from membot.comparison.analysis.statistics import estimate
from membot.matches.plan import RunPlan, plan_runs
from scripts.studies.common import finished, parser_for, positive, table

CODING = StateCoding()
OPEN = {  # the behaviours to try at each level of contact: none, just lost from sight, and in a fight
    0.0: (COLLECT_ITEMS, RUN_AROUND),
    0.5: (COLLECT_ITEMS, RUN_AROUND, ENGAGE),
    1.0: (COLLECT_ITEMS, ESCAPE, ENGAGE),
}
NEAR = 650  # a weapon's figures are scaled by one factor up to here, and by another beyond
HEAD_START = 3  # extra weight for the first option of each entry
SEARCH_SEED = 9000

Key = State | tuple[str, bool]  # a state, or else a weapon and whether the enemy is near
Table = dict[Key, float]
OPTIONS: dict[Key, tuple[float, ...]] = {
    **{state: OPEN[state[1]] for state in product((0.0, 0.5, 1.0), OPEN, (0.0, 1.0))},
    **{(weapon, near): (1.0, 0.6, 1.6) for weapon, _ in DAMAGE_PER_SECOND for near in (True, False)},
}


class TableBot(AdvanceBot):
    """This bot plays as AdvanceBot does, except where its table has an entry.

    An entry for a state is the behaviour to choose. An entry for a weapon is a factor on its measured damage.
    """

    def __init__(self, entries: Table, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        self._entries = entries
        near = [edge <= NEAR for edge in BANDS] + [False]
        self.gun_choice = TableChoice(
            {
                gun: tuple(value * entries.get((gun[0], close), 1) for value, close in zip(values, near, strict=True))
                for gun, values in DAMAGE_PER_SECOND.items()
            }
        )

    def decide(self, tick: Tick) -> Decision:
        entry = self._entries.get(CODING.state(tick))
        behaviour = Behaviour(int(entry)) if entry in CODING.allowed(tick) else advance_rule(tick)[0]
        return Decision(behaviour, self.gun_choice.select(tick).gun)


def score(entries: Table, plan: RunPlan) -> int:
    """Play one run with a table against AdvanceBot, and return the score."""
    return finished(membot.play_duel(partial(TableBot, entries), "advancebot", plan)).score


def search(rounds: int, size: int, pool: Executor) -> Table:
    """Return the best table after some `rounds` of the cross-entropy method, with `size` tables in each."""
    rng = random.Random(SEARCH_SEED)
    start = {key: Counter([*options, *[options[0]] * HEAD_START]) for key, options in OPTIONS.items()}
    weights = start
    for number in range(rounds):
        tables = [{key: rng.choices([*of], [*of.values()])[0] for key, of in weights.items()} for _ in range(size)]
        scores = list(pool.map(score, tables, plan_runs(size, STANDARD_MAPS, SEARCH_SEED + number)))
        elite = [tables[index] for index in sorted(range(size), key=scores.__getitem__)[-size // 3 :]]
        weights = {key: start[key] + Counter(each[key] for each in elite) for key in OPTIONS}
    return {key: of.most_common(1)[0][0] for key, of in weights.items()}


def describe(key: Key, entry: float) -> str:
    """Return one entry of a table in words."""
    if isinstance(key[0], str):
        return f"{key[0].replace('_', ' ')} x {entry} {'up to' if key[1] else 'beyond'} {NEAR}"
    return f"IF {CODING.describe(key, key)} THEN {Behaviour(int(entry)).label}"


def main() -> None:
    parser = parser_for(__doc__, runs=48)
    parser.add_argument("--rounds", type=positive, default=3)
    parser.add_argument("--tables", type=positive, default=96, help="Each round plays this many tables.")
    parser.add_argument("--jobs", type=positive)
    args = parser.parse_args()
    plans = plan_runs(args.runs, STANDARD_MAPS, args.seed)
    start = {key: options[0] for key, options in OPTIONS.items()}
    with ProcessPoolExecutor(args.jobs) as pool:
        best = search(args.rounds, args.tables, pool)
        simple, found = (np.array(list(pool.map(partial(score, each), plans))) for each in (start, best))
    rows = [
        ["Always collect, and the measured weapon table", estimate(simple, plans[0].trials)],
        [f"The best of {args.rounds} rounds of {args.tables}", estimate(found, plans[0].trials)],
        ["Difference", estimate(found - simple)],
    ]
    print(table(["Tables", f"Trials 1-{plans[0].trials}"], rows))
    changed = "; ".join(describe(key, entry) for key, entry in best.items() if entry != start[key])
    print(f"\nThe search changed: {changed or 'nothing'}. {args.runs} runs each. Seed {args.seed}.")


if __name__ == "__main__":
    main()
