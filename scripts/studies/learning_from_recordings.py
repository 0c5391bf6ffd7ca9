"""Do memories learned from recordings alone play better than empty ones?

python -m scripts.studies.learning_from_recordings [--pairs 18] [--teacher randombot] [--recorded-trials 60] [--seed 0]

For each pair of runs, a teacher is recorded against AdvanceBot with seeds of its own, and a memory file is learned
from that recording. MemBot then plays the pair twice with the same seeds: from that file, and from empty memories.
Both go on learning as they play. The sample is the pair.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import membot
from bot import MemBot
from mapdata import STANDARD_MAPS
from membot.bots.spec import BotLike
from membot.comparison.analysis.statistics import estimate
from membot.matches.plan import RunPlan, plan_runs
from memory import read_memory_file, restore_all

TRIALS = 25
_TEACHER_SEEDS = 1_000_000  # added to the seed, so that no recorded match is played again


def score(bot: BotLike, plan: RunPlan, record: Path | None = None) -> int:
    run = membot.play_duel(bot, "advancebot", plan, record=record)
    if run.status != "finished":
        sys.exit(f"A run on {plan.map} with seed {plan.seed} {run.status}: {run.detail}")
    return run.score


def play_pair(teacher: str, lesson: RunPlan, pair: list[RunPlan]) -> list[tuple[int, int]]:
    """For each run of the pair, the score from empty memories, and from those learned from the lesson's recording."""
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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=18)
    parser.add_argument("--teacher", default="randombot")
    parser.add_argument("--recorded-trials", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    plans = plan_runs(2 * arguments.pairs, STANDARD_MAPS, arguments.seed, trials=TRIALS)
    lessons = plan_runs(2 * arguments.pairs, STANDARD_MAPS, arguments.seed + _TEACHER_SEEDS)[::2]
    scores = []
    for number, lesson in enumerate(lessons):
        pair = plans[2 * number : 2 * number + 2]
        scores += play_pair(arguments.teacher, replace(lesson, trials=arguments.recorded_trials), pair)
        print(f"pair {number + 1}, {lesson.map}: empty, learned = {scores[-2:]}", file=sys.stderr)
    print(f"Mean score over {TRIALS} trials against advancebot, with 95% intervals, from {len(lessons)} pairs of runs")
    for title, sample, limit in (
        ("empty memories", [empty for empty, _ in scores], TRIALS),
        (f"learned from {arguments.teacher}", [taught for _, taught in scores], TRIALS),
        ("difference", [taught - empty for empty, taught in scores], 2 * TRIALS),
    ):
        print(f"  {title:26}{estimate(sample, limit)}")


if __name__ == "__main__":
    main()
