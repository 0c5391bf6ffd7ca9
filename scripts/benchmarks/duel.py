"""This benchmark measures how many times faster than real time a duel runs, by turns with ViZDoom on one core.

    python -m scripts.benchmarks.duel [--bot membot] [--trials 200] [--map MAP]...

Each turn is one run of `play_duel` against AdvanceBot, with the bots' thinking and the wire text, and then as many
game seconds of ViZDoom's `deathmatch.cfg` at 160 x 120, with one random action in 9 tics. Both are timed in processor
seconds, those of ViZDoom's engine process included. ViZDoom is no dependency of MemBot: `pip install vizdoom`.
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import chdir, closing
from pathlib import Path

import psutil
import vizdoom

from mapdata import STANDARD_MAPS
from membot import RunPlan, play_duel

TICS_PER_SECOND = 35
TICS_PER_ACTION = 9  # the nearest to a bot's four decisions a second


class Doom:
    """A `Doom` runs ViZDoom with an agent that reads each frame and presses one button at random."""

    def __init__(self, folder: Path) -> None:
        self._game = game = vizdoom.DoomGame()
        game.load_config(str(Path(vizdoom.scenarios_path) / "deathmatch.cfg"))
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
        game.set_window_visible(False)
        game.set_seed(0)
        game.set_doom_config_path(str(folder / "vizdoom.ini"))
        with chdir(folder):  # its engine makes a folder where it starts
            game.init()
        buttons = range(game.get_available_buttons_size())
        self._actions = [[int(button == pressed) for button in buttons] for pressed in buttons]
        self._rng = random.Random(0)

    def play(self, seconds: float) -> None:
        """Play this many game seconds."""
        game = self._game
        for _ in range(round(seconds * TICS_PER_SECOND / TICS_PER_ACTION)):
            if game.is_episode_finished():
                game.new_episode()
            game.get_state()
            game.make_action(self._rng.choice(self._actions), TICS_PER_ACTION)

    def close(self) -> None:
        self._game.close()


def pin_to_one_core() -> None:
    """Keep this process, and those that it starts, on one core."""
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none
        process.cpu_affinity(process.cpu_affinity()[-1:])  # unpinned, ViZDoom loses half its speed to waking its engine


def processor_seconds() -> float:
    """Return the processor seconds that this process and its running children have used."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def take_turn(bot: str, plan: RunPlan, doom: Doom) -> tuple[float, float, float]:
    """Play a duel and as long a game of ViZDoom. Return the game seconds, and the processor seconds of each."""
    start = processor_seconds()
    run = play_duel(bot, "advancebot", plan)
    if run.status != "finished":
        sys.exit(f"The duel on {plan.map} {run.status}: {run.detail}")
    middle = processor_seconds()
    doom.play(run.game_seconds)
    return run.game_seconds, middle - start, processor_seconds() - middle


def print_row(name: str, played: float, ours: float, theirs: float) -> None:
    """Print the speeds for `played` game seconds, which took MemBot `ours` processor seconds and ViZDoom `theirs`."""
    print(
        f"| {name} | {played:,.0f} | {played / ours:,.0f} | {played / theirs:,.0f} | {theirs / ours:.2f} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bot", default="membot")
    parser.add_argument("--trials", type=int, default=200, help="in each run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--map", action="append", help="by default, the three that `compare` plays")
    arguments = parser.parse_args()
    pin_to_one_core()
    print("| Map | Game seconds | MemBot, times real time | ViZDoom | Ratio |\n|---|---|---|---|---|")
    turns = []
    with tempfile.TemporaryDirectory() as folder, closing(Doom(Path(folder))) as doom:
        for name in arguments.map or STANDARD_MAPS:
            turns.append(take_turn(arguments.bot, RunPlan(name, seed=arguments.seed, trials=arguments.trials), doom))
            print_row(name, *turns[-1])
    print_row("All", *map(sum, zip(*turns, strict=True)))


if __name__ == "__main__":
    main()
