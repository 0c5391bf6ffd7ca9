"""This study sets PPO, with behaviours and with motor control, beside membot++, as score against training time.

    pip install ".[envs]" sb3-contrib
    python -m scripts.studies.deep_rl [--minutes 15] [--against advancebot] [--figure docs/results/deep_rl.png]

Each learner is trained once, from nothing, on one thread, against one opponent on the three maps of `compare`. At
several points its learning is switched off, and it plays the same paired runs, on seeds that training does not use. The
intervals are over those runs, so they do not show how much one training differs from another. The processor time counts
the arena and the opponent, but not those tests. membot++ levels off early, so it stops at the last test but one.
Each finished curve is kept under `--out`, so an interrupted study resumes. Delete that folder to train anew.

PPO has Stable-Baselines3's default network, an entropy bonus and normalised rewards. It learns from `Event.reward`,
which pays for each point of damage as well as for a kill. The environments scale its inputs to lie between -1 and 1.
Normalising them again, by their running mean and variance, slowed its first minute of learning, so that is not done.
Nothing else was tuned. Like its opponent, PPO may leave the aim to the server, even with motor control.
"""

import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from urllib.parse import quote

import msgspec
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

import membot
from bot import Bot, Settings
from mapdata import STANDARD_MAPS
from membot.bots.spec import BotLike
from membot.comparison.analysis.statistics import Estimate, estimate
from membot.envs import DuelEnv, as_bot
from membot.matches.plan import Run
from memory import restore_all, states_of
from memory.files import write_atomically
from scripts.studies.common import finished, parser_for, positive, table

try:
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.logger import Logger
    from stable_baselines3.common.vec_env import VecNormalize
except ModuleNotFoundError as error:
    raise SystemExit(f"This script needs {error.name}. Run: pip install sb3-contrib") from None

TRIALS = 25
GROWTH = 4  # each test comes after this many times the training of the one before
ENVIRONMENTS_A_MAP, STEPS_A_ROLLOUT = 5, 64
HYPERPARAMETERS = {
    "n_steps": STEPS_A_ROLLOUT,
    "batch_size": 240,
    "n_epochs": 4,
    "learning_rate": 1e-3,
    "ent_coef": 0.01,
}
BEHAVIOURS: dict[str, Any] = {"observation": "rich", "choose_weapon": True, "choose_aim": True}
MOTOR: dict[str, Any] = {"observation": "rays", "actions": "motor", "choose_aim": True}


class Learner(Protocol):
    """A `Learner` can be trained a little at a time, and tested.

    `game_seconds` is how long it has played in training.
    """

    game_seconds: float

    def train(self) -> None:
        """Train for about a processor second."""

    def frozen(self) -> BotLike:
        """Return a bot that plays as the learner now does, and learns no more."""


class PPOLearner:
    """A `PPOLearner` trains `algorithm` in environments with these `options`. `discount` applies to each step."""

    def __init__(self, algorithm: Any, options: dict[str, Any], discount: float, against: str, seed: int) -> None:
        maps = iter(STANDARD_MAPS * ENVIRONMENTS_A_MAP)
        envs = make_vec_env(
            lambda: DuelEnv(against, next(maps), **options), len(STANDARD_MAPS) * ENVIRONMENTS_A_MAP, seed
        )
        envs = VecNormalize(envs, norm_obs=False, gamma=discount)
        self._model = algorithm("MlpPolicy", envs, gamma=discount, seed=seed, device="cpu", **HYPERPARAMETERS)
        self._model.set_logger(Logger(None, []))  # or each call of `learn` would make a folder for its logs
        self._options = options
        self.game_seconds = 0.0

    def train(self) -> None:
        self._model.learn(STEPS_A_ROLLOUT * self._model.n_envs, self._count_seconds, reset_num_timesteps=False)

    def frozen(self) -> BotLike:
        return as_bot(self._model, deterministic=False, **self._options)

    def _count_seconds(self, variables: dict[str, Any], _: object) -> bool:
        self.game_seconds += sum(info["seconds"] for info in variables["infos"])
        return True


class MemoryLearner:
    """A `MemoryLearner` trains one membot++, which plays run after run on each map in turn."""

    def __init__(self, against: str, seed: int) -> None:
        self._bot, self._against = membot.make_bot("membot++", seed=seed), against
        self._plans = (plan for lap in count(seed) for plan in plans_for(2 * len(STANDARD_MAPS), lap, trials=10))
        self.game_seconds = 0.0

    def train(self) -> None:
        self.game_seconds += play(self._bot, self._against, next(self._plans)).game_seconds

    def frozen(self) -> BotLike:
        def copy(seed: int, settings: Settings) -> Bot:
            bot = membot.make_bot("membot++,learning=false", seed=seed, settings=settings)
            restore_all(bot.memories, states_of(self._bot.memories), source="the trained bot")
            return bot

        return copy


class Point(NamedTuple):
    """A `Point` is a learner's score after some training, with the time that the training took."""

    processor_minutes: float
    game_hours: float
    score: Estimate


def plans_for(runs: int, seed: int, trials: int = TRIALS) -> list[membot.RunPlan]:
    """Return the plans of paired runs on the three maps of `compare`."""
    return membot.plan_runs(runs, STANDARD_MAPS, seed, trials=trials)


def play(bot: BotLike, against: str, plan: membot.RunPlan) -> Run:
    """Play a run. A policy that learns to hide may stall it, and the trials that are left then count as lost."""
    run = membot.play_duel(bot, against, plan)
    return run if run.status == "stalled" else finished(run)


def learning_curve(
    learner: Learner, minutes: list[float], against: str, plans: list[membot.RunPlan]
) -> Iterator[Point]:
    """Train until each of `minutes` of processor time has been spent, and yield the result of a test there."""
    spent = 0.0
    for limit in minutes:
        while spent < limit:
            began = time.process_time()
            learner.train()
            spent += (time.process_time() - began) / 60
        runs = [play(learner.frozen(), against, plan) for plan in plans]
        score = estimate([run.score for run in runs], TRIALS, unplayed=[TRIALS - len(run.outcomes) for run in runs])
        print(f"After {spent:.2f} processor minutes, the score is {score}.", file=sys.stderr)
        yield Point(spent, learner.game_seconds / 3600, score)


def draw(curves: dict[str, list[Point]], against: str, path: Path) -> None:
    """Save a figure of the learning curves, against game hours on the left and processor minutes on the right."""
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    by_game, by_processor = figure.subplots(1, 2, sharey=True)
    for (name, points), marker in zip(curves.items(), "os^", strict=True):
        minutes, hours, scores = zip(*points, strict=True)
        for axes, spent in (by_game, hours), (by_processor, minutes):
            axes.plot(spent, [score.mean for score in scores], marker=marker, label=name)
            axes.fill_between(spent, [score.low for score in scores], [score.high for score in scores], alpha=0.2)
    for axes, unit in (by_game, "Game hours"), (by_processor, "Processor minutes"):
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set(xscale="log", xlabel=f"{unit} of training", ylim=(-TRIALS - 1, TRIALS + 1))
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
    by_game.set_ylabel(f"Score in {TRIALS} trials against {against}")
    figure.legend(*by_game.get_legend_handles_labels(), loc="outside upper center", ncols=len(curves), frameon=False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = parser_for(__doc__, runs=18)
    parser.add_argument("--minutes", type=float, default=15, help="the processor minutes of each PPO's training")
    parser.add_argument("--tests", type=positive, default=5, help="how many times each learner is tested")
    parser.add_argument("--against", default="advancebot")
    parser.add_argument("--figure", type=Path, default=Path(__file__).parents[2] / "docs" / "results" / "deep_rl.png")
    parser.add_argument("--out", type=Path, default=Path("results-experiment/deep_rl"), help="keeps finished curves")
    args = parser.parse_args()
    if not args.figure.parent.is_dir():
        parser.error(f"there is no folder {args.figure.parent} for the figure")
    torch.set_num_threads(1)
    # These checks are slow, and can refuse a masked distribution whose probabilities have a rounding error.
    torch.distributions.Distribution.set_default_validate_args(False)
    training_seed, plans = args.seed + 1, plans_for(args.runs, args.seed)
    learners: dict[str, Learner] = {
        "PPO with behaviours": PPOLearner(MaskablePPO, BEHAVIOURS, 0.95, args.against, training_seed),
        "PPO with motor control": PPOLearner(PPO, MOTOR, 0.98, args.against, training_seed),  # nothing is masked
        "membot++": MemoryLearner(args.against, training_seed),
    }
    minutes = [args.minutes / GROWTH**earlier for earlier in reversed(range(args.tests))]
    curves: dict[str, list[Point]] = {}
    args.out.mkdir(parents=True, exist_ok=True)
    for name, learner in learners.items():
        limits = minutes[:-1] if name == "membot++" and len(minutes) > 1 else minutes
        options = f"{args.minutes:g}-{args.tests}-{args.runs}-{args.seed}-{quote(args.against, safe='')}"
        kept = args.out / f"{name}-{options}.json"
        if not kept.exists():
            write_atomically(kept, msgspec.json.encode(list(learning_curve(learner, limits, args.against, plans))))
        curves[name] = msgspec.json.decode(kept.read_bytes(), type=list[Point])
    rows = [
        [name, f"{point.processor_minutes:.2f}", f"{point.game_hours:.2f}", point.score]
        for name, points in curves.items()
        for point in points
    ]
    print(table(["Learner", "Processor minutes", "Game hours", f"Score against {args.against}"], rows))
    print(f"\nEach learner was trained once. Each test has {args.runs} runs of {TRIALS} trials. Seed {args.seed}.")
    draw(curves, args.against, args.figure)


if __name__ == "__main__":
    main()
