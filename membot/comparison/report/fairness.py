"""This module describes the conditions that each side played under, and the runs that were unfair."""

import statistics
from collections.abc import Iterable

from membot.comparison.analysis.results import Comparison
from membot.matches.plan import Conditions

HEADER = ["side", "skill", "accuracy", "leading", "vision time", "delay in answering"]


def condition_rows(comparison: Comparison) -> list[list[str]]:
    """Return a row under `HEADER` for each side of a match with a program, with every value that it had in any run."""
    by_label: dict[str, list[Conditions]] = {}
    for match in comparison.matches:
        for run in match.runs:
            for role, conditions in run.conditions.items():
                by_label.setdefault(match.label(role), []).append(conditions)
    return [
        [
            label,
            _distinct(f"{run['skill']:g}" for run in runs),
            _distinct(f"{run['accuracy']:g}" for run in runs),
            _distinct("on" if run["lead"] else "off" for run in runs),
            _distinct(f"{run['vision_time']:g} s" for run in runs),
            _delay([run["delay"] for run in runs if run["delay"] is not None]),
        ]
        for label, runs in by_label.items()
    ]


def _distinct(values: Iterable[str]) -> str:
    return ", ".join(sorted(set(values)))


def _delay(delays: list[float]) -> str:
    return f"{statistics.median(delays):.2f} s" if delays else "never answered"


def unfair_sentences(comparison: Comparison) -> list[str]:
    """Return a sentence for each match that had unfair runs."""
    return [
        f"{match.bot} against {match.opponent} was not fair in {len(causes)} of {len(match.runs)} runs. "
        f"Verdicts count every trial of those runs as lost by the leader. {causes[0]}"
        for match in comparison.matches
        if (causes := [run.unfair for run in match.runs if run.unfair])
    ]
