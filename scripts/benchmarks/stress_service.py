"""Tries `membot play` under network faults and under kills. Everything runs on loopback, against an arena of its own.

python -m scripts.benchmarks.stress_service faults --count 200
python -m scripts.benchmarks.stress_service kills --count 100
"""

import argparse
import tempfile
from pathlib import Path

from membot.logs import configure_logging
from tests.support.stress import inject_faults, kill_bots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=["faults", "kills"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    configure_logging(level="error")
    trial = inject_faults if arguments.trial == "faults" else kill_bots
    with tempfile.TemporaryDirectory() as folder:
        print(trial(arguments.count, Path(folder), arguments.seed))


if __name__ == "__main__":
    main()
