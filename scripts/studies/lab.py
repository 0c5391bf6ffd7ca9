"""Plays the comparisons that the published studies ask for, and lays out their tables."""

import argparse
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import membot
from membot.comparison.analysis.findings import Sample
from membot.comparison.analysis.pairing import Pairing, Window
from membot.comparison.analysis.results import Comparison
from scripts.studies.common import parser_for, table

SHRINK = 25  # in a trial run, one trial stands for this many


@dataclass
class Lab:
    """Each comparison has a folder under `out`, so one that two studies name is played once."""

    out: Path
    seed: int
    jobs: int | None = None
    floors: list[str] = field(default_factory=list)
    trial_run: bool = False
    overwrite: bool = False
    _played: dict[str, Comparison] = field(default_factory=dict)

    def compare(self, name: str, bots: Sequence[str], runs: int, trials: int, **options: Any) -> Comparison:
        if self.trial_run:
            runs, trials = 2, self.trial(trials)
            options |= {"map": options.get("map", ["DM-Courtyard"])[:1]}
        if name not in self._played:
            options |= {"seed": self.seed, "jobs": self.jobs, "out": self.out / name, "overwrite": self.overwrite}
            self._played[name] = membot.compare(bots, runs=runs, trials=trials, **options)
        return self._played[name]

    def sample(self, match: Pairing, window: Window) -> Sample:
        return match.sample((self.trial(window[0]), self.trial(window[1])))

    def trial(self, number: int) -> int:
        """Returns the trial that stands for this one, which is another only in a trial run."""
        return math.ceil(number / SHRINK) if self.trial_run else number

    def scores(self, matches: Iterable[Pairing], *windows: Window) -> str:
        """A row for each match. A window that its runs do not reach is left empty."""
        rows = []
        for match in matches:
            reach = match.trials * (SHRINK if self.trial_run else 1)
            cells = [self.sample(match, each).estimate() if each[1] <= reach else "" for each in windows]
            rows.append([f"`{match.bot}`", f"`{match.opponent}`", *cells, len(match.runs), unfinished([match])])
        return table(["Bot", "Against", *map(heading, windows), "Runs", "Unfinished"], rows)


def unfinished(matches: Iterable[Pairing]) -> int:
    return sum(run.status != "finished" for match in matches for run in match.runs)


def heading(window: Window) -> str:
    return f"Trials {window[0]}-{window[1]}"


def parser_of_lab(description: str | None, runs: int) -> argparse.ArgumentParser:
    """Returns the flags of a study that plays its comparisons in a Lab."""
    parser = parser_for(description, runs=runs)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=Path("results-experiment"))
    parser.add_argument("--overwrite", action="store_true", help="play again the runs that this study needs")
    parser.add_argument("--trial-run", action="store_true", help="a few short runs, to see that the study works")
    return parser


def lab_of(options: argparse.Namespace) -> Lab:
    """Returns the Lab that those flags describe."""
    out = options.out / "trial-run" if options.trial_run else options.out
    return Lab(out, options.seed, options.jobs, trial_run=options.trial_run, overwrite=options.overwrite)
