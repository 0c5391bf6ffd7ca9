"""This benchmark measures the Gymnasium environment's speed, by turns with ViZDoom's Gymnasium wrapper on one core.

    python -m scripts.benchmarks.environments [--seconds 2000]

Speed is game seconds for each processor second. Both environments are made by `gymnasium.make` and take random actions,
MemBot's within its mask and against AdvanceBot. ViZDoom plays its deathmatch at 160 x 120 with a frame skip of 9. The
turns are short, so that both meet the same load, and the processor time of ViZDoom's engine is included. ViZDoom is no
dependency of MemBot: `pip install vizdoom`.
"""

import argparse
import tempfile
from contextlib import chdir
from typing import Any

import gymnasium
import vizdoom
import vizdoom.gymnasium_wrapper

import membot.envs  # noqa: F401 (it registers the environment)
from mapdata import STANDARD_MAPS
from scripts.benchmarks.duel import TICS_PER_ACTION, TICS_PER_SECOND, pin_to_one_core, print_row, processor_seconds

SPACES: dict[str, dict[str, Any]] = {
    "Default": {},
    "Motor control": {"actions": "motor"},
    "Motor control with rays": {"actions": "motor", "observation": "rays"},
}
TURN_SECONDS = 200


class RandomAgent:
    """A `RandomAgent` plays an environment at random. A step lasts `info["seconds"]`, or else ViZDoom's frame skip."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self._env, self._info = env, env.reset(seed=0)[1]
        env.action_space.seed(0)

    def play(self, seconds: float) -> tuple[float, float]:
        """Play for at least this many game seconds. Return the game seconds and the processor seconds."""
        env, played, start = self._env, 0.0, processor_seconds()
        while played < seconds:
            *_, terminated, truncated, self._info = env.step(env.action_space.sample(self._info.get("action_mask")))
            played += self._info.get("seconds", TICS_PER_ACTION / TICS_PER_SECOND)
            if terminated or truncated:
                self._info = env.reset()[1]
        return played, processor_seconds() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=2000, help="the game seconds to play on each of three maps")
    parser.add_argument("--spaces", choices=SPACES, action="append", help="the rows to measure; by default, all")
    arguments = parser.parse_args()
    pin_to_one_core()
    print("| Spaces | Game seconds | MemBot, times real time | ViZDoom | Ratio |\n|---|---|---|---|---|")
    small = vizdoom.ScreenResolution.RES_160X120
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),  # its engine makes files where it starts
        gymnasium.make("VizdoomDeathmatch-v1", frame_skip=TICS_PER_ACTION, screen_resolution=small) as doom_env,
    ):
        doom = RandomAgent(doom_env)
        for name in arguments.spaces or SPACES:
            turns = []
            for map_name in STANDARD_MAPS:
                with gymnasium.make("membot/Duel-v0", map=map_name, **SPACES[name]) as env:
                    agent = RandomAgent(env)
                    for _ in range(max(arguments.seconds // TURN_SECONDS, 1)):
                        played, ours = agent.play(TURN_SECONDS)
                        turns.append((played, ours, doom.play(played)[1]))
            print_row(name, *map(sum, zip(*turns, strict=True)))


if __name__ == "__main__":
    main()
