"""This module turns runs into samples of a metric, which is a column of trials.csv used in place of the score."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from membot.comparison.analysis.columns import trial_figures
from membot.comparison.analysis.findings import Sample
from membot.matches.plan import Role, Run

_LEAST_VARIANCE = 1e-24  # a metric has no known scale, so this only keeps equal values from dividing by zero


def run_value(run: Run, name: str, role: Role) -> float:
    """Return the mean of a column over the trials of a run that have it, or NaN if none has."""
    trials = (trial_figures(run, index, role) for index in range(len(run.outcomes)))
    values = [figures[name] for figures in trials if name in figures]
    return fmean(values) if values else math.nan


def metric_sample(runs: Sequence[Run], values: Sequence[float]) -> Sample:
    """Return the sample that holds these runs' values of a metric.

    A metric has no worst value that could stand for trials that were not played. So an unfinished run is treated like
    an unfair one, and a sample that has either gets no verdict.
    """
    doubtful = np.array([bool(run.unfair) or run.status != "finished" for run in runs], dtype=float)
    return Sample(np.array(values, dtype=float), np.zeros(len(runs)), doubtful, math.inf, _LEAST_VARIANCE)


def columns_in(runs: Sequence[Run]) -> list[str]:
    """Return the names of the columns that have a figure in any trial of these runs."""
    return list({name: 0 for run in runs for index in range(len(run.outcomes)) for name in trial_figures(run, index)})
