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
            raise FailureError(f"run {number} of {match.bot} against {match.opponent} {run.status}.\n{run.detail}")
