"""This module defines the command `membot compare`."""

from pathlib import Path

from membot.config.schema import Config
from membot.errors import FailureError

SHARED_FLAGS = ("preset", "overwrite")


def compare(config: Config) -> None:
    """Play bots against an opponent and report which is better."""
    from membot.comparison.runner import run_comparison
    from membot.comparison.running.folder import REPORT

    comparison = run_comparison(config)
    print(comparison)
    print(f"\nReport: {Path(comparison.folder or '', REPORT)}")
    for match, number, run in comparison.unfinished:
        if run.status != "stalled":
            if run.forfeited_by:
                other = match.opponent if run.forfeited_by == "bot" else match.bot
                what = f"{run.culprit(match.bot, match.opponent)} {run.status} in run {number} against {other}"
            else:
                what = f"run {number} of {match.bot} against {match.opponent} {run.status}"
            raise FailureError(f"{what}.\n{run.detail}")
