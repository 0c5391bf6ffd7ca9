"""This example trains PPO against AdvanceBot and its own earlier selves, and then enters it in a comparison.

It needs `pip install stable-baselines3`, and takes a minute or two. It writes its models and `results` here.
"""

from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import membot
from membot.envs import as_bot

OPTIONS: dict[str, Any] = {"observation": "rich", "map": "DM-Courtyard"}
GENERATIONS, STEPS = 4, 4096


def train() -> PPO:
    torch.set_num_threads(1)  # more threads only slow down so small a network
    envs = make_vec_env("membot/Duel-v0", n_envs=4, seed=0, env_kwargs=OPTIONS)
    model = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, gamma=0.95, learning_rate=1e-3, seed=0)
    league: list[Any] = ["advancebot"]
    for generation in range(GENERATIONS):
        envs.set_options({"opponent": league})  # each episode draws one of them
        model.learn(STEPS)
        model.save(f"ppo-{generation}")
        league.append(as_bot(PPO.load(f"ppo-{generation}"), deterministic=False, **OPTIONS))
    return model


if __name__ == "__main__":
    bot = as_bot(train(), name="PPO", **OPTIONS)
    print(membot.compare(bot, "membot", map=OPTIONS["map"], runs=8, jobs=1))
