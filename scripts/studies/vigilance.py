"""This study measures the score and the number of rules at each vigilance, for a semantic and a procedural memory.

    python -m scripts.studies.vigilance [--runs 48] [--figure docs/results/vigilance.svg]

The vigilance of the rules and that of the coarse categories move together, so at 0 a memory cannot tell
situations apart.
"""

import statistics
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from membot.comparison.analysis.statistics import Estimate
from scripts.studies.common import table
from scripts.studies.lab import Lab, lab_of, parser_of_lab

VIGILANCES = (0.0, 0.5, 0.7, 0.9, 0.99)
TRIALS = 50


class Subject(NamedTuple):
    """A `Subject` is a memory, with the bot in which it is tried and that bot's opponent."""

    title: str
    bot: str  # its text, with {} for the vigilance
    opponent: str
    section: str  # of the bot's knowledge, which lists the rules


SUBJECTS = (
    Subject("membot++'s guns", "membot++,weapons.vigilance={0},weapons.coarse_vigilance={0}", "marksman", "weapons"),
    Subject(
        "rlbot++'s behaviours",
        "rlbot++,procedural.state_vigilance={0},procedural.coarse_vigilance={0}",
        "advancebot",
        "rules",
    ),
)


def measured(lab: Lab, subject: Subject, runs: int) -> list[tuple[Estimate, float]]:
    """Return the score and the mean number of rules at each vigilance."""
    bots = [subject.bot.format(vigilance) for vigilance in VIGILANCES]
    played = lab.compare(f"vigilance-{subject.section}", bots, runs, TRIALS, against=subject.opponent)
    return [
        (match.estimate(), statistics.mean(len(run.knowledge.get(subject.section, ())) for run in match.runs))
        for match in (played[bot] for bot in bots)
    ]


def draw(results: list[list[tuple[Estimate, float]]], path: Path) -> None:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    panels = figure.subplots(2, len(SUBJECTS), sharex=True).T
    for (above, below), subject, points in zip(panels, SUBJECTS, results, strict=True):
        scores, rules = zip(*points, strict=True)
        above.fill_between(VIGILANCES, [each.low for each in scores], [each.high for each in scores], alpha=0.2)
        above.plot(VIGILANCES, [each.mean for each in scores], "o-")
        above.set(title=f"{subject.title}, against {subject.opponent}", ylabel=f"Score in {TRIALS} trials")
        below.plot(VIGILANCES, rules, "o-")
        below.set(xlabel="Vigilance", ylabel="Rules at the end", ylim=(0, None))
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main(arguments: list[str] | None = None) -> None:
    parser = parser_of_lab(__doc__, runs=48)
    parser.add_argument("--figure", type=Path, help="an .svg or .png file to draw")
    options = parser.parse_args(arguments)
    lab = lab_of(options)
    results = [measured(lab, subject, options.runs) for subject in SUBJECTS]
    headings = [cell for subject in SUBJECTS for cell in (f"Score: {subject.title}", "Rules")]
    rows = (
        [vigilance, *(cell for score, rules in points for cell in (score, f"{rules:,.0f}"))]
        for vigilance, *points in zip(VIGILANCES, *results, strict=True)
    )
    print(table(["Vigilance", *headings], rows))
    print(f"\n{options.runs} runs of {TRIALS} trials each. Seed {options.seed}.")
    if options.figure:
        draw(results, options.figure)


if __name__ == "__main__":
    main()
