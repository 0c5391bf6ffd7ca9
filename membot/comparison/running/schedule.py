"""This module decides which runs are still to be played, and which of those that were played count."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from membot.comparison.analysis.columns import SCORE
from membot.comparison.analysis.findings import Sample, undecided_matches
from membot.comparison.analysis.metric import metric_sample, run_value
from membot.comparison.analysis.pairing import Pairing, counted_outcomes, unplayed_trials
from membot.comparison.running.experiment import Experiment
from membot.comparison.running.jobs import Job, run_name
from membot.comparison.running.lineup import Fixture
from membot.matches.plan import ROLES, Run


class Schedule:
    """A `Schedule` hands out a comparison's jobs, and collects their runs.

    Runs are counted one pair at a time, in all open matches together. With `until_decided`, a match closes once no
    undecided verdict depends on it. Runs that were started beyond that point do not count, so the order in which runs
    end changes nothing.
    """

    def __init__(self, experiment: Experiment, saved: dict[str, Run], chosen_by_scores: bool) -> None:
        """`chosen_by_scores` says whether the scores decide the number of runs, or did so for the `saved` runs."""
        self._experiment, self._chosen_by_scores = experiment, chosen_by_scores
        self._played: dict[str, Run] = {}
        for fixture, index in product(experiment.fixtures, range(len(experiment.plans))):
            names = fixture.run_names(index)
            if all(name in saved for name in names):  # a free-for-all that lacks one is played again for all
                self._played |= {name: saved[name] for name in names}
        self._open = dict.fromkeys(experiment.fixtures)
        # The following are by the name of the match.
        self._sides = {match: sides for fixture in experiment.fixtures for match, sides in fixture.matches.items()}
        self._counted: dict[str, list[Run]] = {match: [] for match in self._sides}
        self._totals: dict[str, list[tuple[int, int, bool]]] = {match: [] for match in self._sides}
        self._values: dict[str, list[list[float]]] = {match: [] for match in self._sides}  # the metric, by run and role
        self._reached = 0
        self._count_complete_pairs()

    @property
    def done(self) -> bool:
        """This is true once no match needs another run."""
        return not self._open

    def jobs(self) -> Iterator[Job]:
        """Yield the jobs that are still needed: the first run of every fixture, then the second, and so on.

        In that order every bot starts early, and any drift in a live server affects all bots alike.
        """
        for index in range(len(self._experiment.plans)):
            for fixture in list(self._open):
                if fixture in self._open and not self._has_played(fixture, index):
                    yield self._experiment.job(fixture, index)

    def add(self, name: str, run: Run) -> None:
        """Take in a run that has been played."""
        self._played[name] = run
        self._count_complete_pairs()

    def counted_names(self) -> set[str]:
        """Return the names of the runs that count."""
        return {run_name(match, index) for match, runs in self._counted.items() for index in range(len(runs))}

    def matches(self) -> list[Pairing]:
        """Return each match with the runs that count."""
        trials = self._experiment.options.trials
        return [
            Pairing(*self._sides[match], trials, runs, match, self._chosen_by_scores)
            for match, runs in self._counted.items()
        ]

    def _has_played(self, fixture: Fixture, index: int) -> bool:
        return all(name in self._played for name in fixture.run_names(index))

    def _count_complete_pairs(self) -> None:
        experiment = self._experiment
        while self._open:
            pair = range(self._reached, min(self._reached + 2, len(experiment.plans)))
            if not all(self._has_played(fixture, index) for fixture in self._open for index in pair):
                return
            for match, index in product((match for fixture in self._open for match in fixture.matches), pair):
                self._count(match, self._played[run_name(match, index)])
            self._reached = pair.stop
            if self._reached == len(experiment.plans):
                self._open.clear()
            elif experiment.options.until_decided and self._reached >= 2 * len(experiment.maps):
                self._close_decided()

    def _count(self, match: str, run: Run) -> None:
        options = self._experiment.options
        self._counted[match].append(run)
        if options.metric != SCORE and options.until_decided:
            self._values[match].append([run_value(run, options.metric, role) for role in ROLES])
        score = sum(counted_outcomes(run, options.trials))
        self._totals[match].append((score, unplayed_trials(run, options.trials), bool(run.unfair)))

    def _close_decided(self) -> None:
        options = self._experiment.options
        samples, theirs = {}, {}
        for match, sides in self._sides.items():
            if values := self._values[match]:
                both = (metric_sample(self._counted[match], side) for side in zip(*values, strict=True))
                samples[sides], theirs[sides] = both
            else:
                scores, unplayed, unfair = np.array(self._totals[match], dtype=float).T
                samples[sides] = Sample(scores, unplayed, unfair, options.trials)
        undecided = undecided_matches(samples, options.round_robin, options.free_for_all, theirs)
        self._open = {fixture: None for fixture in self._open if not undecided.isdisjoint(fixture.matches.values())}
