"""How many trials Stable-Baselines3's DQN and MemBot's learners need to draw level with AdvanceBot.

    pip install ".[envs]" stable-baselines3
    python -m scripts.studies.deep_rl

A learner is level after n trials if, over all its runs together, it wins at least half of the next 50. All play
the same plans from empty memories, with the same state, actions, mask, moments of decision and discount by game time.
DQN's reward is the environment's, which is not quite procedural memory's. Its settings were chosen once, and not tuned.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import membot
from bot import RandomBot, Settings
from bot.body.gun_choice import TableChoice
from bot.builtin.paper import DISCOUNT_PER_SECOND
from mapdata import STANDARD_MAPS
from membot.bots.spec import BotLike
from membot.comparison.analysis.statistics import estimate
from membot.envs import DuelEnv
from membot.envs.coding import BEHAVIOURS

try:
    import torch
    from stable_baselines3 import DQN
    from stable_baselines3.common.buffers import ReplayBuffer
    from stable_baselines3.dqn.policies import DQNPolicy, QNetwork
except ModuleNotFoundError as error:
    raise SystemExit(f"This script needs {error.name}. Run: pip install stable-baselines3") from None

WINDOW = 50
RESAMPLES = 2000
MOST_STEPS = 10**7  # never reached: a run stops at its last trial
EXPLORING_STEPS = 300
HYPERPARAMETERS = {
    "learning_rate": 5e-4,
    "batch_size": 128,
    "buffer_size": 100_000,
    "learning_starts": 32,
    "train_freq": 1,
    "target_update_interval": 50,
    "exploration_fraction": EXPLORING_STEPS / MOST_STEPS,
    "exploration_final_eps": 0.02,
    "policy_kwargs": {"net_arch": [64, 64]},
}

# DQN knows neither masks nor steps of unequal length, so both travel at the end of the observation.
MASK, SECONDS = slice(-1 - len(BEHAVIOURS), -1), slice(-1, None)


class OneRun(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Plays one plan, keeps its outcomes, and appends the mask and the step's seconds to each observation."""

    def __init__(self, plan: membot.RunPlan) -> None:
        env = DuelEnv()
        super().__init__(env)
        (size,) = env.observation_space.shape or ()
        self.observation_space = gymnasium.spaces.Box(0, np.inf, (size + len(BEHAVIOURS) + 1,), np.float32)
        self.outcomes: list[int] = []
        self._options: dict[str, Any] | None = {"plan": plan}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(options=self._options)
        self._options = None
        return np.array([*observation, *info["action_mask"], 0], np.float32), info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if truncated:
            raise SystemExit(f"A run of DQN did not finish: {info['truncated_because']}.")
        if terminated:
            self.outcomes += [info["outcome"]] if info["outcome"] else [1, -1]  # two deaths are two trials
        extended = np.array([*observation, *info["action_mask"], info["seconds"]], np.float32)
        return extended, reward, terminated, truncated, info


class MaskedNetwork(QNetwork):  # type: ignore[misc]
    """Sees the state alone. A masked action is never the best, in acting or in a target."""

    def forward(self, observations: Any) -> Any:
        state = observations.clone()
        state[:, MASK.start :] = 0
        return super().forward(state).masked_fill(observations[:, MASK] == 0, -1e9)


class MaskedPolicy(DQNPolicy):  # type: ignore[misc]
    def make_q_net(self) -> MaskedNetwork:
        return MaskedNetwork(**self._update_features_extractor(self.net_args, features_extractor=None))


class TimedReplay(ReplayBuffer):  # type: ignore[misc]
    """Discounts by game time, as procedural memory does."""

    def sample(self, batch_size: int, env: Any = None) -> Any:
        batch = super().sample(batch_size, env)
        return batch._replace(discounts=DISCOUNT_PER_SECOND ** batch.next_observations[:, SECONDS])


class MaskedDQN(DQN):  # type: ignore[misc]
    def _sample_action(self, learning_starts: int, *_: Any) -> tuple[Any, Any]:
        """Explores among the allowed actions only."""
        if self.num_timesteps < learning_starts or self.action_space.np_random.random() < self.exploration_rate:
            action = np.array([self.action_space.sample(self._last_obs[0, MASK].astype(np.int8))])
        else:
            action = self.predict(self._last_obs, deterministic=True)[0]
        return action, action


def play_dqn(plan: membot.RunPlan) -> list[int]:
    env = OneRun(plan)
    model = MaskedDQN(
        MaskedPolicy, env, replay_buffer_class=TimedReplay, seed=plan.bot_seed, device="cpu", **HYPERPARAMETERS
    )
    model.learn(MOST_STEPS, callback=lambda *_: len(env.outcomes) < plan.trials)
    return env.outcomes[: plan.trials]


def no_learning(seed: int, settings: Settings) -> RandomBot:
    """Where DQN and rlbot++ start: an allowed behaviour by chance, and the gun by AdvanceBot's table."""
    bot = RandomBot(seed, settings)
    bot.gun_choice = TableChoice()
    return bot


def play_bot(bot: BotLike, plan: membot.RunPlan) -> list[int]:
    run = membot.play_duel(bot, "advancebot", plan)
    if run.status != "finished":
        raise SystemExit(f"A run did not finish: {run.detail}")
    return run.outcomes


LEARNERS: dict[str, Callable[[membot.RunPlan], list[int]]] = {
    "DQN": play_dqn,
    "rlbot++": partial(play_bot, "rlbot++"),
    "membot": partial(play_bot, "membot"),
    "no learning": partial(play_bot, no_learning),
}


def trials_needed(outcomes: NDArray[np.int64]) -> float:
    """From outcomes by run and trial. Infinite if the learner is never level."""
    level = np.flatnonzero(np.convolve(outcomes.sum(axis=0), np.ones(WINDOW, int), "valid") >= 0)
    return float(level[0]) if len(level) else math.inf


def row(name: str, outcomes: NDArray[np.int64], seconds: float, rng: np.random.Generator) -> str:
    """The interval of the trials needed resamples pairs of runs; those of the shares won are Student's t over pairs."""
    runs, trials = outcomes.shape
    pairs = outcomes.reshape(runs // 2, 2, trials).sum(axis=1)
    resampled = sorted(trials_needed(rng.choice(pairs, len(pairs))) for _ in range(RESAMPLES))
    needed, low, high = (
        f"over {trials - WINDOW}" if math.isinf(value) else f"{value:.0f}"
        for value in (trials_needed(pairs), resampled[RESAMPLES // 40], resampled[-1 - RESAMPLES // 40])
    )
    cells = [name, f"{needed} ({low} to {high})"]
    for start in range(0, trials, WINDOW):
        score = estimate(outcomes[:, start : start + WINDOW].sum(axis=1), WINDOW)
        cells.append("{:.0%} ({:.0%} to {:.0%})".format(*(share(v) for v in (score.mean, score.low, score.high))))
    return f"| {' | '.join(cells)} | {1000 * seconds / outcomes.size:.0f} |"


def share(score: float) -> float:
    """Of a window's trials, those won."""
    return (1 + score / WINDOW) / 2


def differences(scores: dict[str, list[int]]) -> list[str]:
    """DQN's score in each run less that of each other learner, which played the same plans."""
    others = (name for name in scores if name != "DQN")
    return [f"DQN - {name}: {estimate(np.subtract(scores['DQN'], scores[name]))} a run" for name in others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=18, help="for each learner; an even number")
    parser.add_argument("--trials", type=int, default=150, help=f"in each run; a multiple of {WINDOW}")
    parser.add_argument("--seed", type=int, default=2004)
    arguments = parser.parse_args()
    if arguments.runs < 2 or arguments.runs % 2 or arguments.trials < WINDOW or arguments.trials % WINDOW:
        parser.error(f"--runs must be a positive multiple of 2, and --trials one of {WINDOW}")
    torch.set_num_threads(1)
    plans = membot.plan_runs(arguments.runs, STANDARD_MAPS, arguments.seed, trials=arguments.trials)
    windows = [f"Won in trials {start + 1} to {start + WINDOW}" for start in range(0, arguments.trials, WINDOW)]
    headings = ["Learner", "Trials needed", *windows, "CPU ms a trial"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    scores = {}
    for name, play in LEARNERS.items():
        began, outcomes = time.process_time(), []
        for plan in plans:
            outcomes.append(play(plan))
            print(f"{name}: run {len(outcomes)} on {plan.map} scored {sum(outcomes[-1]):+}", file=sys.stderr)
        seconds = time.process_time() - began
        print(row(name, np.array(outcomes), seconds, np.random.default_rng(arguments.seed)), flush=True)
        scores[name] = [sum(run) for run in outcomes]
    print("", *differences(scores), sep="\n")


if __name__ == "__main__":
    main()
