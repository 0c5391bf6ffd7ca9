"""Measure how well an observed player's behaviours are inferred, and whether observing teaches membot anything.

    python -m scripts.studies.observing inference [--minutes 5]
    python -m scripts.studies.observing teaching [--runs 96] [--teacher veteran] [--observed-trials 50]

`inference` observes each bot through the observer port on every bundled deathmatch map, once against AdvanceBot and
once against veteran. It compares the behaviour that is inferred for each tick with the one that the bot had chosen. It
also compares the jumps and dodges that the recording's summary counts with those that the bot's body made.

`teaching` observes the teacher against AdvanceBot, once for each pair of runs and with seeds of its own, and learns a
memory file from that recording alone. membot then plays the pair against AdvanceBot twice with the same seeds: once
from that file, and once from empty memories. Both go on learning as they play. The intervals treat each pair of runs as
one sample.
"""

import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import membot
from arena import STEP, Arena
from bot import Behaviour, MemBot, Player
from gamebots_client import Recorder, Recording
from mapdata import STANDARD_MAPS, load_map
from mapdata.games import maps_for
from membot.comparison.analysis.statistics import estimate
from membot.matches.plan import RunPlan, plan_runs
from membot.observing.in_arena import header, observing
from membot.replay.summary import Summariser
from memory import read_memory_file, restore_all
from scripts.studies.common import finished, parser_for, positive, table

BOTS = ("advancebot", "veteran", "marksman", "rlbot", "randombot")
OPPONENTS = ("advancebot", "veteran")
TRIALS = 10
FIRST_TRIALS = 5
_TEACHER_SEEDS = 1_000_000  # added to the seed, so that no observed match is played again
_JOINING_STEPS = 6
# The bot's ticks and the observer's do not line up, so the true behaviour is read in the middle of an observed tick.
_STEPS_INTO_TICK = 2


@dataclass
class Truth:
    """A `Truth` records what an observed bot really did."""

    behaviours: dict[int, str] = field(default_factory=dict)  # by the arena's step
    jumps: int = 0
    dodges: int = 0


def observe_duel(bot: str, opponent: str, name: str, seed: int, path: Path, done: Callable[[Player], bool]) -> Truth:
    """Record `bot` through the observer port until `done` is true of its player, and return what it really did."""
    arena, truth = Arena(load_map(name), seed), Truth()
    player = Player(membot.bot_spec(bot).make(seed), "observed")
    connection = arena.attach(player.receive)
    arena.attach(Player(membot.bot_spec(opponent).make(seed + 1), "opponent").receive)
    for _ in range(_JOINING_STEPS):
        arena.step()
    recorder = Recorder(path, header("observed"), lambda: arena.time, overwrite=True)
    with recorder, observing(arena, "observed", recorder):
        while not done(player):
            arena.advance()
            pawn = connection.player and connection.player.pawn
            standing, dodged_at = (pawn.body.on_ground, pawn.dodged_at) if pawn else (False, 0.0)
            arena.deliver()
            if pawn and pawn.dodged_at != dodged_at:
                truth.dodges += 1
            elif pawn and standing and not pawn.body.on_ground:
                truth.jumps += 1
            if (behaviour := player.working_memory.behaviour) is not None:
                truth.behaviours[arena.match.steps] = behaviour.label
    return truth


def compare_with_truth(path: Path, truth: Truth, pairs: Counter[tuple[str, str]], leaps: Counter[str]) -> None:
    """Add a recording's counts to two counters.

    `pairs` counts the ticks by their true and inferred behaviour, and `leaps` the true and measured jumps and dodges.
    """

    def count(event: membot.Event) -> None:
        true = truth.behaviours.get(round(event.before.time / STEP) + _STEPS_INTO_TICK)
        if true and event.behaviour is not None:
            pairs[true, event.behaviour.label] += 1

    summariser = Summariser(Recording(path))
    summariser.observer.listeners.append(count)
    style = summariser.read_all().style
    leaps.update(jumps=style.jumps, true_jumps=truth.jumps, dodges=style.dodges, true_dodges=truth.dodges)


def agreement_row(pairs: Counter[tuple[str, str]]) -> list[str]:
    """Return the cells of one bot's row.

    They are the number of ticks, the share that was inferred rightly, the share that always guessing the commonest
    behaviour would get right, and the share of each behaviour that was inferred rightly.
    """
    ticks, true = pairs.total(), Counter[str]()
    for (label, _), count in pairs.items():
        true[label] += count
    agreed = sum(pairs[label, label] for label in true)
    labels = [behaviour.label for behaviour in Behaviour]
    each = [f"{pairs[label, label] / true[label]:.0%} of {true[label]:,}" if true[label] else "-" for label in labels]
    return [f"{ticks:,}", f"{agreed / ticks:.1%}", f"{max(true.values()) / ticks:.1%}", *each]


def inference(seed: int, minutes: int, path: Path) -> None:
    """Print how well each bot's behaviours, jumps and dodges are inferred."""
    rows, leaps = [], Counter[str]()
    matches = [(name, opponent) for name in maps_for("deathmatch") for opponent in OPPONENTS]
    for bot in BOTS:
        pairs = Counter[tuple[str, str]]()
        for number, (name, opponent) in enumerate(matches):
            truth = observe_duel(
                bot, opponent, name, seed + 2 * number, path, lambda p: bool(p.tick and p.tick.time > 60 * minutes)
            )
            compare_with_truth(path, truth, pairs, leaps)
        rows.append([f"`{bot}`", *agreement_row(pairs)])
    labels = [behaviour.label.capitalize() for behaviour in Behaviour]
    print(table(["Observed", "Ticks", "Inferred rightly", "Always the commonest", *labels], rows))
    print(
        f"\nThe summaries counted {leaps['jumps']:,} jumps and {leaps['dodges']:,} dodges, where the bodies made "
        f"{leaps['true_jumps']:,} and {leaps['true_dodges']:,}. Each bot played {len(matches)} matches of {minutes} "
        f"game minutes. Seed {seed}."
    )


def scores(bot: str | MemBot, plan: RunPlan) -> tuple[int, int]:
    """Play one run against AdvanceBot, and return the score of its first trials and that of all its trials."""
    outcomes = finished(membot.play_duel(bot, "advancebot", plan)).outcomes
    return sum(outcomes[:FIRST_TRIALS]), sum(outcomes)


def teaching(seed: int, runs: int, teacher: str, trials: int, path: Path) -> None:
    """Print membot's scores from empty memories, and from memories that were learned by observing the teacher."""
    plans, results = plan_runs(runs, STANDARD_MAPS, seed, trials=TRIALS), []
    for number in range(0, runs, 2):
        lesson_seed, memory = seed + _TEACHER_SEEDS + number, path.with_name(f"{number}.memory")
        observe_duel(teacher, "advancebot", plans[number].map, lesson_seed, path, lambda p: len(p.outcomes) >= trials)
        membot.learn_from_recordings(path, "membot", memory)
        for plan in plans[number : number + 2]:
            taught = MemBot(plan.bot_seed)
            restore_all(taught.memories, read_memory_file(memory).states)
            results.append((scores("membot", plan), scores(taught, plan)))
    empty, observed = np.array(results).transpose(1, 2, 0)
    lengths = FIRST_TRIALS, TRIALS
    rows = [
        ["Empty memories", *map(estimate, empty, lengths)],
        [f"Observing {trials} trials of `{teacher}`", *map(estimate, observed, lengths)],
        ["Difference", *(estimate(gain, 2 * length) for gain, length in zip(observed - empty, lengths, strict=True))],
    ]
    print(table(["`membot` starts from", *(f"Trials 1-{length}" for length in lengths)], rows))
    print(f"\n{runs} runs each. Seed {seed}.")


def main() -> None:
    parser = parser_for(__doc__, runs=96)
    parser.add_argument("study", choices=["inference", "teaching"])
    parser.add_argument("--minutes", type=positive, default=5)
    parser.add_argument("--teacher", default="veteran")
    parser.add_argument("--observed-trials", type=positive, default=50)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "observed.rec")
        if args.study == "inference":
            inference(args.seed, args.minutes, path)
        else:
            teaching(args.seed, args.runs, args.teacher, args.observed_trials, path)


if __name__ == "__main__":
    main()
