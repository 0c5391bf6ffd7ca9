"""Which runs are still to be played, and which of those played count."""

from collections.abc import Iterator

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
    """Counts runs in pair by pair, in every open match at once. With `until_decided`, a match closes when no verdict
    waits on it. Runs that were started beyond that point do not count, so the order in which runs end changes nothing.
    """

    def __init__(self, experiment: Experiment, saved: dict[str, Run], chosen_by_scores: bool) -> None:
        """`chosen_by_scores` says whether the scores decide the number of runs, or did when `saved` were played."""
        self._experiment, self._chosen_by_scores = experiment, chosen_by_scores
        self._played = dict(saved)
        for index in range(len(experiment.plans)) if experiment.options.free_for_all else ():
            names = {run_name(fixture.name, index) for fixture in experiment.fixtures}
            if not names <= saved.keys():  # the run is played again for all
                for name in names:
                    self._played.pop(name, None)
        self._open = dict.fromkeys(experiment.fixtures)
        self._counted: dict[Fixture, list[Run]] = {fixture: [] for fixture in experiment.fixtures}
        self._totals: dict[Fixture, list[tuple[int, int, bool]]] = {fixture: [] for fixture in experiment.fixtures}
        self._values: dict[Fixture, list[list[float]]] = {fixture: [] for fixture in experiment.fixtures}  # by role
        self._reached = 0
        self._count_in()

    @property
    def done(self) -> bool:
        return not self._open

    def jobs(self) -> Iterator[Job]:
        """Run by run across the matches, so that every bot gets going at once, and a live server's drift is shared."""
        for index in range(len(self._experiment.plans)):
            for fixture in list(self._open):
                if fixture in self._open and run_name(fixture.name, index) not in self._played:
                    yield self._experiment.job(fixture, index)
                    if self._experiment.options.free_for_all:
                        break

    def add(self, name: str, run: Run) -> None:
        self._played[name] = run
        self._count_in()

    def counted_names(self) -> set[str]:
        return {run_name(fixture.name, index) for fixture, runs in self._counted.items() for index in range(len(runs))}

    def matches(self) -> list[Pairing]:
        options = self._experiment.options
        return [
            Pairing(*fixture.sides, options.trials, runs, fixture.name, self._chosen_by_scores)
            for fixture, runs in self._counted.items()
        ]

    def _count_in(self) -> None:
        experiment = self._experiment
        while self._open:
            pair = range(self._reached, min(self._reached + 2, len(experiment.plans)))
            if not all(run_name(fixture.name, index) in self._played for fixture in self._open for index in pair):
                return
            for fixture in self._open:
                for index in pair:
                    self._counted[fixture].append(run := self._played[run_name(fixture.name, index)])
                    trials = experiment.options.trials
                    if (metric := experiment.options.metric) != SCORE and experiment.options.until_decided:
                        self._values[fixture].append([run_value(run, metric, role) for role in ROLES])
                    score = sum(counted_outcomes(run, trials))
                    self._totals[fixture].append((score, unplayed_trials(run, trials), bool(run.unfair)))
            self._reached = pair.stop
            if self._reached == len(experiment.plans):
                self._open.clear()
            elif experiment.options.until_decided and self._reached >= 2 * len(experiment.maps):
                self._close_decided()

    def _close_decided(self) -> None:
        options = self._experiment.options
        samples, theirs = {}, {}
        for fixture, totals in self._totals.items():
            if values := self._values[fixture]:
                sides = (metric_sample(self._counted[fixture], side) for side in zip(*values, strict=True))
                samples[fixture.sides], theirs[fixture.sides] = sides
                continue
            scores, unplayed, unfair = np.array(totals, dtype=float).T
            samples[fixture.sides] = Sample(scores, unplayed, unfair, options.trials)
        undecided = undecided_matches(samples, options.round_robin, options.free_for_all, theirs)
        self._open = {fixture: None for fixture in self._open if fixture.sides in undecided}
