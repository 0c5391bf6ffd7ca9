"""Train the membot++ memory that `membot play --trained` starts from, and score it on other seeds.

python -m scripts.tools.train [--out FILE] [--runs N] [--jobs N]
"""

import argparse
from pathlib import Path

import membot
from bot import MemBotPlusPlus, Settings
from mapdata import STANDARD_MAPS
from membot.bots.keys import TRAINED
from membot.matches.plan import plan_runs
from memory import restore_all, states_of, to_bytes
from memory.files import write_atomically

KIND = "membot++"
SHIPPED = TRAINED / f"{KIND}.memory"
LEAGUE = ["advancebot", "collector", "veteran", "marksman"]
TRIALS = 10  # in each run; all the runs together then make about as many episodes as episodic memory holds
TRAINING_SEED, SCORING_SEED = 9000, 2012


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the file to write; by default the shipped one")
    parser.add_argument("--runs", type=int, default=12, help="the runs against each script that score it; 0 for none")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    # The weapons never change here, and a false alarm at a new opponent would set aside half of what it learns.
    bot = MemBotPlusPlus(TRAINING_SEED, Settings(without=("contexts",)))
    plans = plan_runs(2 * len(LEAGUE) * len(STANDARD_MAPS), STANDARD_MAPS, TRAINING_SEED, trials=TRIALS)
    for number, plan in enumerate(plans):
        pair = number // 2  # opponents take turns, so that no gun is given up because it fails against one of them
        run = membot.play_duel(bot, LEAGUE[pair % len(LEAGUE)], plan)
        if run.status != "finished":
            raise SystemExit(f"training {run.status}: {run.detail}")
    whole = MemBotPlusPlus()
    restore_all(whole.memories, states_of(bot.memories))
    write_atomically(args.out, to_bytes(KIND, states_of(whole.memories)))
    if args.runs:
        trained = f"{KIND},memory={args.out},label=trained"
        print(membot.compare([trained], against=LEAGUE, runs=args.runs, seed=SCORING_SEED, jobs=args.jobs, save=False))


if __name__ == "__main__":
    main()
