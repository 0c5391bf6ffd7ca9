"""Trains the membot++ memory that `membot play --trained` starts from, and scores it on other seeds.

python -m scripts.tools.train [--out FILE] [--jobs N]
"""

import argparse
from pathlib import Path

import membot
from bot import MemBotPlusPlus
from mapdata import BUNDLED
from membot.bots.keys import TRAINED
from membot.matches.plan import plan_runs
from memory import states_of, to_bytes
from memory.files import write_atomically

KIND = "membot++"
SHIPPED = TRAINED / f"{KIND}.memory"
TRAINING_SEED, SCORING_SEED = 9000, 2012


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="replaced; by default the shipped file")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    bot = MemBotPlusPlus(TRAINING_SEED)
    for plan in plan_runs(4 * len(BUNDLED), BUNDLED, TRAINING_SEED, trials=20):
        run = membot.play_duel(bot, "advancebot", plan)
        if run.status != "finished":
            raise SystemExit(f"training {run.status}: {run.detail}")
    write_atomically(args.out, to_bytes(KIND, states_of(bot.memories)))
    trained = f"{KIND},memory={args.out},label=trained"
    print(membot.compare([trained], runs=36, seed=SCORING_SEED, jobs=args.jobs, save=False))


if __name__ == "__main__":
    main()
