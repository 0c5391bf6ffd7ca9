"""Measure whether memories that were learned from recordings alone play better than empty ones.

    python -m scripts.studies.learning_from_recordings [--runs 60] [--teacher randombot] [--recorded-trials 60]

For each pair of runs, a teacher is recorded against AdvanceBot with seeds of its own, and a memory file is learned from
that recording. membot then plays the pair twice with the same seeds: once from that file, and once from empty memories.
Both go on learning as they play. The intervals treat each pair of runs as one sample.
"""

import tempfile
from pathlib import Path

import numpy as np

import membot
from bot import MemBot
from mapdata import STANDARD_MAPS
from membot.bots.spec import BotLike
from membot.comparison.analysis.statistics import estimate
from membot.matches.plan import RunPlan, plan_runs
from memory import read_memory_file, restore_all
from scripts.studies.common import finished, parser_for, positive, table

TRIALS = 25
_TEACHER_SEEDS = 1_000_000  # added to the seed, so that no recorded match is played again


def score(bot: BotLike, plan: RunPlan, record: Path | None = None) -> int:
    """Play one run against AdvanceBot and return the score. With `record`, also write a recording there."""
    return finished(membot.play_duel(bot, "advancebot", plan, record=record)).score


def play_pair(teacher: str, lesson: RunPlan, pair: list[RunPlan]) -> list[tuple[int, int]]:
    """Record the teacher in the run `lesson`, learn from that recording, and play a pair of runs.

    For each run, the result has the score from empty memories, and the score from the learned ones.
    """
    with tempfile.TemporaryDirectory() as folder:
        recording, memory = Path(folder, "lesson.rec"), Path(folder, "learned.mem")
        score(teacher, lesson, recording)
        membot.learn_from_recordings(recording, "membot", memory)
        states = read_memory_file(memory).states
    scores = []
    for plan in pair:
        taught = MemBot(plan.bot_seed)
        restore_all(taught.memories, states)
        scores.append((score("membot", plan), score(taught, plan)))
    return scores


def main() -> None:
    parser = parser_for(__doc__, runs=60)
    parser.add_argument("--teacher", default="randombot")
    parser.add_argument("--recorded-trials", type=positive, default=60)
    args = parser.parse_args()
    plans = plan_runs(args.runs, STANDARD_MAPS, args.seed, trials=TRIALS)
    lessons = plan_runs(args.runs, STANDARD_MAPS, args.seed + _TEACHER_SEEDS, trials=args.recorded_trials)[::2]
    pairs = (play_pair(args.teacher, lesson, plans[2 * n : 2 * n + 2]) for n, lesson in enumerate(lessons))
    empty, taught = np.vstack(list(pairs)).T
    rows = [
        ["Empty memories", estimate(empty, TRIALS)],
        [f"{args.recorded_trials} recorded trials of `{args.teacher}`", estimate(taught, TRIALS)],
        ["Difference", estimate(taught - empty, 2 * TRIALS)],
    ]
    print(table(["`membot` starts from", f"Trials 1-{TRIALS}"], rows))
    print(f"\n{args.runs} runs each. Seed {args.seed}.")


if __name__ == "__main__":
    main()
