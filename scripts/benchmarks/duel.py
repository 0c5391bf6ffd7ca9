"""How many times faster than real time a lockstep match runs on one core, with the bots' thinking and the wire text.

    python -m scripts.benchmarks.duel [--bot membot] [--players 2] [--seconds 600] [--map MAP]... [--profile]

"Arena alone" plays the same commands back to a second arena with the same seed. The halves show whether the cost
grows with game time.
"""

import argparse
import cProfile
import time
from collections.abc import Iterator

from arena import STEP, Arena, Peer
from bot import BUILT_IN, Player
from mapdata import BUNDLED, load_map


def noting(peer: Peer, answers: list[list[str]]) -> Peer:
    def answer(lines: list[str]) -> list[str]:
        answers.append(peer(lines))
        return answers[-1]

    return answer


def repeating(answers: Iterator[list[str]]) -> Peer:
    return lambda _: next(answers)


def speed(arena: Arena, seconds: float) -> float:
    """Game seconds for each second of processor time."""
    start = time.process_time()
    for _ in range(round(seconds / STEP)):
        arena.step()
    return seconds / (time.process_time() - start)


def measure(map_name: str, bots: list[str], seconds: float, seed: int) -> str:
    level = load_map(map_name, seed)
    arena, rerun = Arena(level, seed), Arena(level, seed)
    for number, name in enumerate(bots):
        answers: list[list[str]] = []
        arena.attach(noting(Player(BUILT_IN[name](seed + number), name).receive, answers))
        rerun.attach(repeating(iter(answers)))
    first, second = speed(arena, seconds / 2), speed(arena, seconds / 2)
    whole, alone = 2 / (1 / first + 1 / second), speed(rerun, 2 * STEP * round(seconds / 2 / STEP))
    return f"{level.name:<16}{whole:>8.0f}{first:>12.0f}{second:>13.0f}{alone:>13.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bot", default="membot", choices=BUILT_IN, help="the others are advancebot")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=600, help="of game time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--map", action="append")
    parser.add_argument("--profile", action="store_true")
    args = parser.parse_args()
    bots = [args.bot] + ["advancebot"] * (args.players - 1)
    profile = cProfile.Profile()
    if args.profile:
        profile.enable()
    print(f"{'map':<16}{'speed':>8}{'first half':>12}{'second half':>13}{'arena alone':>13}")
    for map_name in args.map or BUNDLED:
        print(measure(map_name, bots, args.seconds, args.seed))
    if args.profile:
        profile.print_stats("tottime")


if __name__ == "__main__":
    main()
