"""What the studies of runs in the arena share."""

import argparse
from collections.abc import Sequence

from membot.matches.plan import Run


def finished(run: Run) -> Run:
    if run.status != "finished":
        raise SystemExit(f"The run with seed {run.seed} on {run.map} {run.status}: {run.detail}")
    return run


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    if options.runs < 4 or options.runs % 2:
        parser.error("--runs must be even and at least 4, since runs come in pairs")
    return options


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
