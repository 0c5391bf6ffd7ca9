"""This benchmark times each thing that users wait for, on a usual input and on one ten times the size.

    python -m scripts.benchmarks.interfaces [NAME]... [--beside LABEL PYTHON] [--turns 2]

Times are processor seconds, and the least of all turns. Only the opening of a page is timed by the clock. A command's
time includes its start-up and its child processes, and comes with their peak resident memory. "Growth" is the cost of a
unit of the large input over that of the usual one, so above 1 the cost grows faster than the job.

PYTHON is the interpreter of an environment with another release, which is timed by turns with this one. A dash stands
for what that release lacks. Each environment needs the `envs` extra and psutil, and for the page playwright and
Chromium.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import membot
from scripts.benchmarks import interface_timings
from scripts.benchmarks.interface_timings import INTERFACES, Timing
from scripts.studies.common import positive, table

Release = tuple[str, str]  # a release's interpreter and its PYTHONPATH
Row = dict[tuple[int, int], Timing]  # by scale and by the number of the release


def take_turn(releases: Sequence[Release], names: list[str], scales: list[int]) -> Iterator[tuple[int, int, Timing]]:
    """Time each interface once under each release, and yield the scale, the release's number and the timing.

    Each turn has new processes, so that nothing is cached from the last.
    """
    with ExitStack() as stack:
        workers = [stack.enter_context(_start(*release)) for release in releases]
        for name, scale, (number, worker) in product(names, scales, enumerate(workers)):
            assert worker.stdin and worker.stdout
            print(name, scale, file=worker.stdin, flush=True)
            if not (answer := worker.stdout.readline()):
                sys.exit(f"{name} failed under {releases[number][0]}.")
            yield from ((scale, number, Timing(*each)) for each in json.loads(answer))


def _start(python: str, path: str) -> subprocess.Popen[str]:
    command, environment = [python, "-P", interface_timings.__file__], os.environ | {"PYTHONPATH": path}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def cells(row: Row, scales: list[int], releases: int) -> Iterator[str]:
    """Yield a row's cells. Only the large input's notes are shown, and another release's size only if it differs."""
    for scale in scales:
        ours = row.get((scale, 0))
        yield _size(ours) if ours else "-"
        for timing in (row.get((scale, number)) for number in range(releases)):
            if timing is None:
                yield "-"
                continue
            notes = [timing.note] if timing.note and scale > 1 else []
            notes += [_size(timing)] if not ours or ours.size != timing.size else []
            yield f"{timing.seconds:.3f}" + (f" ({', '.join(notes)})" if notes else "")
    for number in range(releases):
        usual, large = (row.get((scale, number)) for scale in scales)
        yield (
            f"{large.seconds / large.size * usual.size / usual.seconds:.2f}"
            if usual and usual.seconds and large
            else "-"
        )


def _size(timing: Timing) -> str:
    return f"{timing.size:,.0f} {timing.unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"time only these, of {', '.join(INTERFACES)}")
    parser.add_argument("--beside", nargs=2, metavar=("LABEL", "PYTHON"))
    parser.add_argument("--turns", type=positive, default=2)
    parser.add_argument("--scale", type=int, default=10, help="the size of the large input, in usual ones")
    args = parser.parse_args()
    if unknown := set(args.names) - set(INTERFACES):
        parser.error(f"there is no {min(unknown)}; choose from {', '.join(INTERFACES)}")
    if args.scale < 2:
        parser.error("the scale must be 2 or more")
    releases, labels, scales = [(sys.executable, str(Path(membot.__file__).parents[1]))], [], [1, args.scale]
    if args.beside:
        labels.append(args.beside[0])
        releases.append((args.beside[1], ""))
    rows: dict[str, Row] = defaultdict(dict)
    for _ in range(args.turns):
        for scale, number, timing in take_turn(releases, args.names or list(INTERFACES), scales):
            row = rows[timing.name]
            row[scale, number] = min(row.get((scale, number), timing), timing, key=lambda each: each.seconds)
    header = ["Interface", "Usual input", "Seconds", *labels, "Large input", "Seconds", *labels, "Growth", *labels]
    print(table(header, ([name, *cells(row, scales, len(releases))] for name, row in rows.items())))


if __name__ == "__main__":
    main()
