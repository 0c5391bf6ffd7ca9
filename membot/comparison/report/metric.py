"""This module puts a comparison by a metric into sentences and rows, for both the terminal and the page."""

import math

from membot.comparison.analysis.findings import Finding
from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.statistics import Estimate
from membot.comparison.report import summary
from membot.text import join_words

WORDS = {"better": "higher", "worse": "lower", "undecided": "undecided"}
HEADER = ["mean", "95% interval"]


def cells(found: Estimate, signed: bool = False) -> list[str]:
    """Return the mean and the interval as text, with enough digits to show the interval's width."""
    if not found.pairs:
        return ["no value", ""]
    width = found.high - found.low if math.isfinite(found.low) else 0
    scale = width if width > 1e-9 * max(1, abs(found.mean)) else abs(found.mean) / 10
    form = f"{'+' if signed else ''}z,.{min(9, max(0, 1 - math.floor(math.log10(scale)))) if scale else 0}f"
    return [f"{found.mean:{form}}", f"{found.low:{form}} to {found.high:{form}}" if math.isfinite(found.low) else ""]


def mean_rows(comparison: Comparison) -> list[list[str]]:
    """Return a row for each bot, with its mean over all its opponents. The highest comes first."""
    return [[bot, *cells(comparison.overall(bot))] for bot in comparison.ranking]


def claim_rows(comparison: Comparison) -> list[tuple[list[str], Finding]]:
    """Return a row for each difference between two bots, and for each between a bot and its opponent."""
    rows = [(f"{found.bot} - {found.other}", found) for found in summary.listed_differences(comparison)]
    rows += [(f"{found.bot} - its opponent {found.other}", found) for found in comparison.leads if found.estimate.pairs]
    return [([title, *cells(found.estimate, signed=True), WORDS[found.verdict]], found) for title, found in rows]


def sentences(comparison: Comparison) -> list[str]:
    """Return a sentence for each verdict that is decided, or one that says that none is."""
    name, said = comparison.metric, summary.sweep_sentences(comparison)
    claims = [(summary.listed_differences(comparison), "that of"), (comparison.leads, "that of its opponent")]
    for findings, whose in claims:
        for verdict in ("better", "worse"):
            for bot in comparison.ranking:
                if others := [found.other for found in findings if (found.bot, found.verdict) == (bot, verdict)]:
                    said.append(f"The {name} of {bot} is {WORDS[verdict]} than {whose} {join_words(others)}.")
    if said:
        return said
    if claim_rows(comparison):
        return [f"No difference in {name} is decided."]
    return [f"The mean {name} of {comparison.ranking[0]} is {mean_rows(comparison)[0][1]}."]


def method(comparison: Comparison) -> str:
    """Say what a run's value is, and why a verdict may be missing."""
    text = f"A run's {comparison.metric} is the mean over its trials."
    if any(run.unfair or run.status != "finished" for match in comparison.matches for run in match.runs):
        text += " A difference that takes in an unfinished or unfair run gets no verdict."
    if any(0 < comparison.overall(bot).pairs < len(comparison.sides(bot)[0][0].runs) // 2 for bot in comparison.bots):
        text += " Pairs of runs that lack a value are left out."
    return text
