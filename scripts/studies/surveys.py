"""Measure how well a surveyed copy stands in for each bundled map: in sight, in reach, and as a place to train.

    python -m scripts.studies.surveys [MAP...] [--jobs N]

Each map is served by a `membot arena` process and surveyed over TCP. Sight is measured by the survey's own check, and
reach as in scripts/studies/reach.py. For each pair of runs, one membot++ is trained against AdvanceBot on the copy and
one on the original, from empty memories and with the same seeds. Both then play the pair on the original, with new
seeds and with learning off, so that only their training counts. The intervals treat each pair of runs as one sample.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import membot
from bot import MemBotPlusPlus, Settings
from mapdata import BUNDLED, load_map
from membot.comparison.analysis.statistics import Floats, estimate
from membot.logs import configure_logging
from membot.surveying.command import Survey
from memory import restore_all, states_of
from scripts.studies.common import finished, parser_for, positive, table
from tests.support.tours import Tally, tour

PAIRS, TRAINING_TRIALS, TRIALS, TOURS = 18, 50, 25, 3
_TRAINING_SEEDS = 1_000_000  # added to the seed, so that no training match is played again


def survey_arena(name: str, out: Path) -> Survey:
    """Serve a map from a new arena process, and survey it into the file `out`."""
    command = [sys.executable, "-m", "membot", "arena", "--map", name, "--port", "0", "--control-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as arena:
        try:
            if not (arena.stdout and (address := re.search(r"127\.0\.0\.1:(\d+)", arena.stdout.readline()))):
                raise SystemExit(f"The arena did not start on {name}.")
            return membot.survey(out, host="127.0.0.1", port=int(address[1]))
        finally:
            arena.terminate()


def reach(copy: Path, seed: int) -> str:
    """Return the share of a copy's items that a lone bot reaches, as a cell of the table."""
    tally = Tally()
    for number in range(TOURS):
        tour(load_map(copy), seed + number, tally)
    return f"{tally.reached / tally.items:.1%} of {tally.items}"


def play_pair(copy: Path, training: membot.RunPlan, pair: Sequence[membot.RunPlan]) -> Floats:
    """Train one bot on the copy and one on the original, and play a pair of runs with each.

    The result has a row for each run. Its columns are the scores of those two bots, in that order.
    """
    scores = np.zeros((len(pair), 2))
    for column, place in enumerate((str(copy), training.map)):
        trained = MemBotPlusPlus(training.bot_seed)
        finished(membot.play_duel(trained, "advancebot", replace(training, map=place)))
        for row, plan in enumerate(pair):
            bot = MemBotPlusPlus(plan.bot_seed, Settings(learning=False))
            restore_all(bot.memories, states_of(trained.memories))
            scores[row, column] = finished(membot.play_duel(bot, "advancebot", plan)).score
    return scores


def score_row(name: str, scores: Floats) -> list[object]:
    """Return the table's row for scores in the form that `play_pair` gives."""
    copy, original = scores.T
    return [name, f"{copy.mean():+.1f}", f"{original.mean():+.1f}", estimate(copy - original), len(scores)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "maps", nargs="*", metavar="MAP", default=BUNDLED, help="By default, all bundled maps are used."
    )
    parser.add_argument("--pairs", type=positive, default=PAIRS, help="This many pairs of runs are played on each map.")
    parser.add_argument("--jobs", type=positive)
    args = parser.parse_args()
    configure_logging(level="error")
    runs = 2 * args.pairs * len(args.maps)
    plans = membot.plan_runs(runs, args.maps, args.seed, trials=TRIALS)
    trainings = membot.plan_runs(runs, args.maps, args.seed + _TRAINING_SEEDS, trials=TRAINING_TRIALS)[::2]
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(args.jobs) as pool:
        surveys = {name: survey_arena(name, Path(folder, f"{number}.survey")) for number, name in enumerate(args.maps)}
        reached = pool.map(partial(reach, seed=args.seed), [each.path for each in surveys.values()])
        rows = [
            [name, f"{each.rays:,}", f"{each.sight.agreement:.1%}", share]
            for (name, each), share in zip(surveys.items(), reached, strict=True)
        ]
        print(table(["Map", "Rays", "Pairs whose sight agrees", "Items reached on the copy"], rows), flush=True)
        copies = [surveys[training.map].path for training in trainings]
        pairs = list(pool.map(play_pair, copies, trainings, zip(plans[::2], plans[1::2], strict=True)))
    by_map = {name: pairs[number :: len(args.maps)] for number, name in enumerate(args.maps)} | {"All": pairs}
    header = ["Played on", "Trained on the copy", "Trained on the original", "Difference", "Runs"]
    print(f"\n{table(header, (score_row(name, np.vstack(scores)) for name, scores in by_map.items()))}")
    print(f"\nScores in {TRIALS} trials with learning off, after {TRAINING_TRIALS} of training. Seed {args.seed}.")


if __name__ == "__main__":
    main()
