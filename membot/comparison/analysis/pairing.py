"""This module has `Pairing`, which holds the runs of one bot against one opponent and estimates their scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from membot.comparison.analysis.findings import Sample
from membot.comparison.analysis.metric import metric_sample, run_value
from membot.comparison.analysis.statistics import Estimate, Floats
from membot.errors import UsageError
from membot.matches.plan import Role, Run

Window = tuple[int, int]
"""A `Window` is a range of trials, given as the first and the last, counted from 1: `(1, 25)` or `(76, 100)`."""

_UNPLAYED_OUTCOME = {"bot": -1, "opponent": 1, None: 0}


def counted_outcomes(run: Run, trials: int) -> list[int]:
    """Return an outcome for every trial. One that was not played counts against a side that forfeited, or else as 0."""
    return run.outcomes + [_UNPLAYED_OUTCOME[run.forfeited_by]] * (trials - len(run.outcomes))


def unplayed_trials(run: Run, trials: int) -> int:
    """Return the number of a run's first `trials` trials that were neither played nor forfeited."""
    return 0 if run.forfeited_by else trials - len(run.outcomes)


@dataclass(frozen=True)
class Pairing:
    """A `Pairing` is one match of a comparison: all the runs of one bot against one opponent.

    Get one by indexing a `Comparison`, as in `result["membot"]`.

    Attributes:
        bot: The bot's label.
        opponent: The opponent's label. In a free-for-all it is "the others".
        trials: The number of trials that each run was to have.
        runs: The runs, in the order of their plans. Runs 0 and 1 are a pair with sides swapped, as are 2 and 3, and so
            on.
        name: The text with which the names of its runs' files begin.
        until_decided: Whether the scores decided the number of runs. If so, the estimates use the sequential test.
    """

    bot: str
    opponent: str
    trials: int
    runs: list[Run]
    name: str = ""
    until_decided: bool = False

    @cached_property
    def outcomes(self) -> Floats:
        """This array has a row for each run and a column for each trial, with +1 for a win and -1 for a loss.

        A forfeited trial counts against the side that failed, and any other trial that was not played has 0.
        """
        return np.array([counted_outcomes(run, self.trials) for run in self.runs], dtype=float).reshape(-1, self.trials)

    @cached_property
    def _totals(self) -> Floats:
        """This array has a row for each run, with its score after 0, 1, 2, ... trials."""
        return np.pad(self.outcomes.cumsum(axis=1), ((0, 0), (1, 0)))

    def sample(self, window: Window | None = None) -> Sample:
        """Return the runs' scores as a `Sample`, over the trials in `window` or else over all of them."""
        first, last = window or (1, self.trials)
        if not 1 <= first <= last <= self.trials:
            raise UsageError(f"The window {window} does not lie within trials 1 to {self.trials}.")
        length = last - first + 1
        scores = self._totals[:, last] - self._totals[:, first - 1]
        unplayed = np.clip([unplayed_trials(run, last) for run in self.runs], 0.0, length)
        return Sample(scores, unplayed, np.array([bool(run.unfair) for run in self.runs], dtype=float), length)

    def metric(self, name: str, role: Role = "bot") -> Sample:
        """Return each run's mean of a column of trials.csv. Call `.estimate()` on the result for an interval.

        Args:
            name: The column, such as "damage_share" or a name that the bot gave to `Bot.measure`.
            role: The side whose values are wanted: "bot" or "opponent".
        """
        if (name, role) not in self._metrics:
            self._metrics[name, role] = metric_sample(self.runs, [run_value(run, name, role) for run in self.runs])
        return self._metrics[name, role]

    @cached_property
    def _metrics(self) -> dict[tuple[str, Role], Sample]:
        return {}

    def scores(self, window: Window | None = None) -> Floats:
        """Return each run's score, with forfeits counted, over the trials in `window` or else over all of them."""
        return self.sample(window).scores

    def estimate(self, window: Window | None = None) -> Estimate:
        """Return the mean score with its 95% interval, over the trials in `window` or else over all of them."""
        return self.sample(window).estimate(self.until_decided)

    def minus(self, other: "Pairing", window: Window | None = None, other_window: Window | None = None) -> Estimate:
        """Return the paired difference between this match's scores and another's, with its 95% interval.

        To see how much a bot improved, subtract a match from itself: `match.minus(match, (26, 50), (1, 25))`.

        Args:
            other: The match whose scores are subtracted, run by run.
            window: The trials of this match that count. By default all do.
            other_window: The trials of the other match that count. By default they are the same as `window`.

        Raises:
            UsageError: If the two matches were not played with the same seed and number of runs.
        """
        stopped = self.until_decided or other.until_decided
        shared = min(len(self.runs), len(other.runs)) if stopped else None
        ours, theirs = ([(run.seed, run.side) for run in match.runs[:shared]] for match in (self, other))
        if ours != theirs:
            raise UsageError("A paired difference needs matches with the same seed and the same number of runs.")
        return (self.sample(window) - other.sample(other_window or window)).estimate(stopped)

    def curve(self) -> list[Estimate]:
        """Return the learning curve, which is the estimate of the score so far after each trial."""
        return [self.estimate((1, trial)) for trial in range(1, self.trials + 1)]

    def on_map(self, name: str) -> "Pairing":
        """Return the part of this match whose runs began on the map called `name`."""
        return replace(self, runs=[run for run in self.runs if run.map == name])

    def label(self, role: Role) -> str:
        """Return the label of the side that `role` names, which is "bot" or "opponent"."""
        return self.bot if role == "bot" else self.opponent
