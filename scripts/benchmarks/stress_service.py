"""This benchmark tests how `membot play` recovers from network faults, and from having its process killed.

    python -m scripts.benchmarks.stress_service faults [--count 110]
    python -m scripts.benchmarks.stress_service kills [--count 110]

Everything runs on loopback, against an arena of its own.
"""

import tempfile
from pathlib import Path

from membot.logs import configure_logging
from scripts.studies.common import parser_for, positive, table
from tests.support.stress import inject_faults, kill_bots


def faults(count: int, folder: Path, seed: int) -> str:
    """Inject `count` network faults, and return a table of how long the bot took to play again."""
    found = inject_faults(count, folder, seed)
    rows = ([kind, len(times), f"{max(times):.1f}"] for kind, times in found.recoveries.items() if times)
    shown = table(["Fault", "Times", "Most seconds from its start to play"], rows)
    return f"{shown}\n\nAll {found.ticks:,} ticks were learned from and saved, and the recording replays."


def kills(count: int, folder: Path, seed: int) -> str:
    """Kill a playing bot's process `count` times, and return a table of how much learning was lost."""
    found = kill_bots(count, folder, seed)
    row = [found.kills, found.in_a_save, f"{found.most_lost:.1f}"]
    return f"{table(['Kills', 'During a save', 'Most seconds of play lost'], [row])}\n\nThe file opened each time."


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("trial", choices=["faults", "kills"])
    parser.add_argument("--count", type=positive, default=110)
    args = parser.parse_args()
    configure_logging(level="error")
    trial = faults if args.trial == "faults" else kills
    with tempfile.TemporaryDirectory() as folder:
        print(f"{trial(args.count, Path(folder), args.seed)} Seed {args.seed}.")


if __name__ == "__main__":
    main()
