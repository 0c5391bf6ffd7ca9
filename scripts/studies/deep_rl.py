"""Stable-Baselines3's DQN beside procedural memory, against AdvanceBot.

    pip install ".[envs]" "stable-baselines3>=2.7"
    python -m scripts.studies.deep_rl

Both play the same plans from empty memories, with the same state, actions, mask, weapon table, moments of decision,
reward and discount by game time. For both, a death ends the return and a kill does not. DQN's settings were chosen
once, and not tuned.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import membot
from bot import RandomBot, Settings
from bot.body.gun_choice import TableChoice
from bot.builtin.paper import DEFAULT
from mapdata import STANDARD_MAPS
from membot.bots.spec import BotLike
from membot.comparison.analysis.statistics import estimate
from membot.envs import DuelEnv
from membot.envs.coding import BEHAVIOURS
from scripts.studies.common import finished, parser_for, positive, table

try:
    import torch
    from stable_baselines3 import DQN
    from stable_baselines3.common.buffers import ReplayBuffer
    from stable_baselines3.dqn.policies import DQNPolicy, QNetwork
except ModuleNotFoundError as error:
    raise SystemExit(f"This script needs {error.name}. Run: pip install stable-baselines3") from None

WINDOW = 25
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
    """Plays one plan, with an episode for each life, and keeps its outcomes."""

    def __init__(self, plan: membot.RunPlan) -> None:
        env = DuelEnv(reward=DEFAULT.reward.of)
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
        seconds = info["seconds"]
        if info["outcome"] > 0:
            (observation, info), terminated = self.env.reset(), False
        extended = np.array([*observation, *info["action_mask"], seconds], np.float32)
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
        return batch._replace(discounts=DEFAULT.procedural.discount ** batch.next_observations[:, SECONDS])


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
    return finished(membot.play_duel(bot, "advancebot", plan)).outcomes


LEARNERS: dict[str, Callable[[membot.RunPlan], list[int]]] = {
    "DQN": play_dqn,
    "`rlbot++`": partial(play_bot, "rlbot++"),
    "No learning": partial(play_bot, no_learning),
}


def main() -> None:
    parser = parser_for(__doc__, runs=18)
    parser.add_argument("--windows", type=positive, default=4, help=f"of {WINDOW} trials, in each run")
    args = parser.parse_args()
    torch.set_num_threads(1)
    trials = args.windows * WINDOW
    plans = membot.plan_runs(args.runs, STANDARD_MAPS, args.seed, trials=trials)
    rows, totals = [], []
    for name, play in LEARNERS.items():
        began = time.process_time()
        scores = np.reshape([play(plan) for plan in plans], (args.runs, args.windows, WINDOW)).sum(axis=2)
        cost = 1000 * (time.process_time() - began) / args.runs / trials
        rows.append([name, *(estimate(window, WINDOW) for window in scores.T), f"{cost:.0f}"])
        totals.append(scores.sum(axis=1))
    windows = (f"Trials {start + 1}-{start + WINDOW}" for start in range(0, trials, WINDOW))
    print(table(["Learner", *windows, "CPU ms a trial"], rows))
    lead = estimate(totals[0] - totals[1])
    print(f"\nDQN less `rlbot++` over all {trials} trials: {lead}. {args.runs} runs each. Seed {args.seed}.")


if __name__ == "__main__":
    main()
