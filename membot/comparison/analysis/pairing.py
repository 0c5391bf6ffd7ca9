"""The runs of one bot against one opponent, and their scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from membot.comparison.analysis.findings import Sample
from membot.comparison.analysis.metric import metric_sample, run_value
from membot.comparison.analysis.statistics import Estimate, Floats
from membot.errors import UsageError
from membot.matches.plan import Role, Run

Window = tuple[int, int]
"""The first and last trial, counted from 1: (1, 25) or (76, 100)."""

_UNPLAYED_OUTCOME = {"bot": -1, "opponent": 1, None: 0}


def counted_outcomes(run: Run, trials: int) -> list[int]:
    """An outcome for every trial. Those not played count against a side that forfeited, and otherwise for nobody."""
    return run.outcomes + [_UNPLAYED_OUTCOME[run.forfeited_by]] * (trials - len(run.outcomes))


def unplayed_trials(run: Run, trials: int) -> int:
    """How many trials count for nobody."""
    return 0 if run.forfeited_by else trials - len(run.outcomes)


@dataclass(frozen=True)
class Pairing:
    """All the runs of one bot against one opponent, in the order of their plans."""

    bot: str
    opponent: str
    trials: int
    runs: list[Run]
    name: str = ""
    """How the names of its runs' files begin."""
    until_decided: bool = False
    """Whether the scores decided the number of runs, which estimates must then allow for."""

    @cached_property
    def outcomes(self) -> Floats:
        """By run and trial, forfeits included."""
        return np.array([counted_outcomes(run, self.trials) for run in self.runs], dtype=float).reshape(-1, self.trials)

    @cached_property
    def _totals(self) -> Floats:
        """By run, the score after each number of trials, from 0."""
        return np.pad(self.outcomes.cumsum(axis=1), ((0, 0), (1, 0)))

    def sample(self, window: Window | None = None) -> Sample:
        first, last = window or (1, self.trials)
        if not 1 <= first <= last <= self.trials:
            raise UsageError(f"The window {window} does not lie within trials 1 to {self.trials}.")
        length = last - first + 1
        scores = self._totals[:, last] - self._totals[:, first - 1]
        unplayed = np.clip([unplayed_trials(run, last) for run in self.runs], 0.0, length)
        return Sample(scores, unplayed, np.array([bool(run.unfair) for run in self.runs], dtype=float), length)

    def metric(self, name: str, role: Role = "bot") -> Sample:
        """Returns each run's mean of a column of trials.csv, for one side. Call `.estimate()` on it for an interval."""
        if (name, role) not in self._metrics:
            self._metrics[name, role] = metric_sample(self.runs, [run_value(run, name, role) for run in self.runs])
        return self._metrics[name, role]

    @cached_property
    def _metrics(self) -> dict[tuple[str, Role], Sample]:
        return {}

    def scores(self, window: Window | None = None) -> Floats:
        """Each run's score, forfeits included."""
        return self.sample(window).scores

    def estimate(self, window: Window | None = None) -> Estimate:
        return self.sample(window).estimate(self.until_decided)

    def minus(self, other: "Pairing", window: Window | None = None, other_window: Window | None = None) -> Estimate:
        """This match's scores less the other's, run by run. With itself and two windows, that is its improvement."""
        stopped = self.until_decided or other.until_decided
        shared = min(len(self.runs), len(other.runs)) if stopped else None
        ours, theirs = ([(run.seed, run.side) for run in match.runs[:shared]] for match in (self, other))
        if ours != theirs:
            raise UsageError("A paired difference needs matches with the same seed and the same number of runs.")
        return (self.sample(window) - other.sample(other_window or window)).estimate(stopped)

    def curve(self) -> list[Estimate]:
        """The score after each trial."""
        return [self.estimate((1, trial)) for trial in range(1, self.trials + 1)]

    def on_map(self, name: str) -> "Pairing":
        return replace(self, runs=[run for run in self.runs if run.map == name])

    def label(self, role: Role) -> str:
        return self.bot if role == "bot" else self.opponent
