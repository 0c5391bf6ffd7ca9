"""This module has what the studies share: their seed, their command-line flags and the form of their tables."""

import argparse
from collections.abc import Iterable, Sequence

from membot.matches.plan import Run

SEED = 2012  # no setting was tuned on it


def parser_for(description: str | None, runs: int = 0, seeds: int = 0) -> argparse.ArgumentParser:
    """Return a parser with `--seed`. It also has `--runs` or `--seeds` if a default is given for that flag."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=SEED)
    if runs:
        parser.add_argument("--runs", type=_in_pairs, default=runs)
    if seeds:
        parser.add_argument("--seeds", type=_several, default=seeds, help="This many seeds are used, from --seed on.")
    return parser


def seeds_of(options: argparse.Namespace) -> range:
    """Return the seeds that `--seed` and `--seeds` ask for."""
    return range(options.seed, options.seed + options.seeds)


def _several(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise argparse.ArgumentTypeError("give a whole number, at least 2")
    return int(text)


def _in_pairs(text: str) -> int:
    if not text.isdecimal() or int(text) < 4 or int(text) % 2:
        raise argparse.ArgumentTypeError("runs come in pairs, so give an even number, at least 4")
    return int(text)


def positive(text: str) -> int:
    """Read a flag's value as a whole number of at least 1."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number, at least 1")
    return int(text)


def finished(run: Run) -> Run:
    """Return the run if it finished, and otherwise end the study with the cause."""
    if run.status != "finished":
        raise SystemExit(f"The run with seed {run.seed} on {run.map} {run.status}: {run.detail}")
    return run


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a header and rows as a Markdown table."""
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
