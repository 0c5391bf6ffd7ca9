"""This benchmark plays one long match, and shows whether the bot keeps its size, its speed and its score.

    python -m scripts.benchmarks.soak [--bot membot++,trained=true] [--hours 24] [--map MAP]

Resident memory is the whole process's, arena and opponent included. A tick's time is the processor time that the
bot takes over a batch and the events with it: decoding, learning, deciding and encoding. The saved result is
measured with the other core busy.
"""

import argparse
import time

import numpy as np
import psutil

from arena import STEP, Arena
from bot import AdvanceBot, Player
from mapdata import BUNDLED, load_map
from membot import make_bot
from memory import states_of, to_bytes

PERIODS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bot", default="membot")
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--map", default=BUNDLED[1])
    parser.add_argument("--seed", type=int, default=2012)
    args = parser.parse_args()
    player = Player(make_bot(args.bot, seed=args.seed))
    steps = round(args.hours * 3600 / PERIODS / STEP)
    tick_seconds = np.zeros(steps + 1)  # by tick within the period; allocated once, so that it adds no growth
    first_tick = 0

    def timed(lines: list[str]) -> list[str]:
        tick, start = player.ticks - first_tick, time.thread_time()
        replies = player.receive(lines)
        tick_seconds[tick] += time.thread_time() - start
        return replies

    arena = Arena(load_map(args.map, args.seed), args.seed)
    arena.attach(timed)
    arena.attach(Player(AdvanceBot(args.seed + 1), "AdvanceBot").receive)
    print("| Hours | Resident MiB | Memory file KiB | Tick, median | 99th percentile | Trials | Score per 25 |")
    print("|---|---|---|---|---|---|---|")
    for period in range(1, PERIODS + 1):
        first_tick, first_trial = player.ticks, len(player.outcomes)
        tick_seconds[:] = 0
        for _ in range(steps):
            arena.step()
        outcomes = player.outcomes[first_trial:]
        usual, slow = 1000 * np.percentile(tick_seconds[: player.ticks - first_tick], [50, 99])
        saved = len(to_bytes(args.bot, states_of(player.bot.memories)))
        print(
            f"| {args.hours * period / PERIODS:g} | {psutil.Process().memory_info().rss / 2**20:.1f} "
            f"| {saved / 1024:.0f} | {usual:.2f} ms | {slow:.2f} ms | {len(outcomes)} "
            f"| {25 * np.mean(outcomes):+.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
