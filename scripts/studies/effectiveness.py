"""Compare our effectiveness memory with the paper's, on an invented task.

    python -m scripts.studies.effectiveness [--seeds 40]

Each of eight options works best at a condition of its own, as a gun does at some distance. One use of an option lasts a
second, and hits or misses. Five uses make an episode. The score is the true worth of the option that the memory
chooses, as a share of the best option's worth.
"""

import math
import random
import statistics

from memory import Effectiveness, EpisodicMemory, GreatestCue, Use
from scripts.studies.common import parser_for, seeds_of, table

OPTIONS, USES = 8, 5
Kind = type[Effectiveness] | type[GreatestCue]
EPISODES = (0, 12, 50)
CONDITIONS = [(step + 0.5) / 20 for step in range(20)]


def shares(kind: Kind, seed: int) -> list[float]:
    """Train one memory, and return its score after each number of episodes in `EPISODES`."""
    rng = random.Random(seed)
    profiles = [(rng.random(), rng.uniform(0.3, 0.9), rng.uniform(0.5, 1)) for _ in range(OPTIONS)]

    def hit_chance(option: int, condition: float) -> float:
        best_at, peak, _ = profiles[option]
        return peak * math.exp(-0.5 * ((condition - best_at) / 0.3) ** 2)

    def share(condition: float) -> float:
        worth = [hit_chance(option, condition) * profiles[option][2] for option in range(OPTIONS)]
        return worth[memory.choose(condition, rng, explore=False).option] / max(worth)

    memory = kind(OPTIONS, lambda event: Use(*event))
    episodic = EpisodicMemory(Use._fields, semantic=[memory])
    scores = []
    for episode in range(EPISODES[-1] + 1):
        if episode in EPISODES:
            scores.append(statistics.mean(map(share, CONDITIONS)))
        for _ in range(USES):
            condition = rng.random()
            option = memory.choose(condition, rng).option
            episodic.store((option, condition, 1, profiles[option][2] * (rng.random() < hit_chance(option, condition))))
        episodic.close()
    return scores


def row(name: str, kind: Kind, seeds: range) -> list[str]:
    """Return the table's row for one kind of memory."""
    columns = zip(*(shares(kind, seed) for seed in seeds), strict=True)
    figures = ((statistics.mean(each), statistics.stdev(each) / len(seeds) ** 0.5) for each in columns)
    return [name, *(f"{mean:.2f} ± {error:.2f}" for mean, error in figures)]


def main() -> None:
    seeds = seeds_of(parser_for(__doc__, seeds=40).parse_args())
    rows = [row("Ours", Effectiveness, seeds), row("The paper's", GreatestCue, seeds)]
    print(table(["Share of the best worth, mean ± s.e.", *(f"{count} episodes" for count in EPISODES)], rows))
    print(f"\nSeeds {seeds[0]} to {seeds[-1]}.")


if __name__ == "__main__":
    main()
