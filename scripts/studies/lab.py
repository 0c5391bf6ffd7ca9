"""This module plays the comparisons that the published studies ask for, and lays out their tables.

A *trial run* is a shortened version of a study, which only checks that the study works.
"""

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

LEAGUE_RUNS = 48
SHRINK = 25  # in a trial run, one trial stands for this many


@dataclass
class Lab:
    """A `Lab` plays named comparisons and keeps their results, so that one that two studies need is played once.

    Attributes:
        out: The folder that holds a subfolder for each comparison.
        seed: The seed of every comparison.
        jobs: The number of runs to play at once, or None for the default.
        floors: The map files with the floors of real maps, for the studies that use them.
        trial_run: Whether each comparison is cut to two short runs on one map.
        overwrite: Whether saved runs are played again.
    """

    out: Path
    seed: int
    jobs: int | None = None
    floors: list[str] = field(default_factory=list)
    trial_run: bool = False
    overwrite: bool = False
    _played: dict[str, Comparison] = field(default_factory=dict)

    def compare(self, name: str, bots: Sequence[str], runs: int, trials: int, **options: Any) -> Comparison:
        """Return the comparison of this name, and play it first if need be. `options` go to `membot.compare`."""
        if self.trial_run:
            runs, trials = 2, self.trial(trials)
            options |= {"map": options.get("map", ["DM-Courtyard"])[:1]}
        if name not in self._played:
            options |= {"seed": self.seed, "jobs": self.jobs, "out": self.out / name, "overwrite": self.overwrite}
            self._played[name] = membot.compare(bots, runs=runs, trials=trials, **options)
        return self._played[name]

    def league_match(self, opponent: str, world: str = "stock", runs: int = LEAGUE_RUNS) -> Pairing:
        """Return membot++'s match of 100 trials against one script, which several studies share."""
        name = f"league-{opponent}-{world}-{runs}"
        return self.compare(name, ["membot++"], runs, 100, against=opponent, world=world).matches[0]

    def sample(self, match: Pairing, window: Window) -> Sample:
        """Return a pairing's scores in a window of trials, which is shortened in a trial run."""
        return match.sample((self.trial(window[0]), self.trial(window[1])))

    def trial(self, number: int) -> int:
        """Return the trial that stands for trial `number`. It is the same one, except in a trial run."""
        return math.ceil(number / SHRINK) if self.trial_run else number

    def scores(self, matches: Iterable[Pairing], *windows: Window) -> str:
        """Return a table with a row for each pairing and a score for each window that its runs reach."""
        rows = []
        for match in matches:
            reach = match.trials * (SHRINK if self.trial_run else 1)
            cells = [self.sample(match, each).estimate() if each[1] <= reach else "" for each in windows]
            rows.append([f"`{match.bot}`", f"`{match.opponent}`", *cells, len(match.runs), unfinished([match])])
        return table(["Bot", "Against", *map(heading, windows), "Runs", "Unfinished"], rows)


def unfinished(matches: Iterable[Pairing]) -> int:
    """Return the number of runs of these pairings that did not finish."""
    return sum(run.status != "finished" for match in matches for run in match.runs)


def heading(window: Window) -> str:
    """Return the title of the column for a window of trials."""
    return f"Trials {window[0]}-{window[1]}"


def parser_of_lab(description: str | None, runs: int) -> argparse.ArgumentParser:
    """Return the parser of a study that plays its comparisons in a `Lab`."""
    parser = parser_for(description, runs=runs)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=Path("results-experiment"))
    parser.add_argument("--overwrite", action="store_true", help="Play the runs that this study needs again.")
    parser.add_argument("--trial-run", action="store_true", help="Play a few short runs, to see that the study works.")
    return parser


def lab_of(options: argparse.Namespace) -> Lab:
    """Return the `Lab` that the flags of `parser_of_lab` describe."""
    out = options.out / "trial-run" if options.trial_run else options.out
    return Lab(out, options.seed, options.jobs, trial_run=options.trial_run, overwrite=options.overwrite)
