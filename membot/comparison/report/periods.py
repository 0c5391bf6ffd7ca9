"""The stretches of a run between changes of the damage, and what the bots made of them."""

import statistics
from collections import Counter
from dataclasses import dataclass

from bot.knowledge import Change, read_knowledge
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison


@dataclass(frozen=True)
class Period:
    """The trials under one set of damage factors, and each match's response."""

    change: int
    """The number of the change that starts it; 0 before the first."""
    first: int
    last: int
    factors: dict[str, float]

    def score(self, match: Pairing) -> str:
        return str(match.estimate((self.first, self.last)))

    def detected(self, match: Pairing) -> str:
        firsts = [self._first_detection(read_knowledge(run.knowledge).changes) for run in match.runs]
        found = [detection for detection in firsts if detection]
        if not found:
            return ""
        delay = statistics.median(change.trial - self.first + 1 for change in found)
        said = Counter(change.what for change in found).most_common(1)[0][0]
        return f"Detected in {len(found)} of {len(firsts)} runs, after a median of {delay:g} trials: {said}"

    def _first_detection(self, changes: list[Change]) -> Change | None:
        return next((change for change in changes if self.first <= change.trial <= self.last), None)


def periods_of(comparison: Comparison) -> list[Period]:
    options = comparison.settings["compare"]
    if not options["damage_schedule"]:
        return []
    starts = {1: options["scale_damage"]} | {each["trial"]: each["scale_damage"] for each in options["damage_schedule"]}
    ends = [*(trial - 1 for trial in list(starts)[1:]), comparison.trials]
    return [
        Period(change, first, last, starts[first])
        for change, (first, last) in enumerate(zip(starts, ends, strict=True))
    ]
