"""This module describes the stages of a scheduled comparison: what changed at each, and how the bots scored in it."""

import statistics
from collections import Counter
from dataclasses import dataclass

import numpy as np

from bot.knowledge import Change, read_knowledge
from membot.comparison.analysis.pairing import Pairing, Window
from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.statistics import Estimate
from membot.matches.plan import Stage

OPENING_TRIALS = 10  # a stage's first trials show how ready a bot was for it
WINDOW_TRIALS = 9  # the width of the window of the moving win rate


@dataclass(frozen=True)
class StageView:
    """A `StageView` is one stage of one match, as the report shows it.

    Attributes:
        match: The match.
        stage: The stage.
        title: The stage's world, damage, opponent and map, leaving out those that the schedule never changes.
        first_meeting: The earliest stage with the same title, if this stage is a return to it.
    """

    match: Pairing
    stage: Stage
    title: str
    first_meeting: Stage | None

    @property
    def opening(self) -> Window:
        """These are the stage's first few trials."""
        return _opening(self.stage)

    def score(self) -> Estimate:
        """Return the bot's score in the whole stage."""
        return self.match.estimate((self.stage.first, self.stage.last))

    def opening_score(self) -> Estimate:
        """Return the bot's score in the stage's first few trials."""
        return self.match.estimate(self.opening)

    def gain_on_return(self) -> Estimate | None:
        """Return how much better the bot began this stage than its first meeting, or None if this is no return.

        The scores are subtracted run by run, over as many opening trials as both stages have.
        """
        if (earlier := self.first_meeting) is None:
            return None
        more = min(_opening(earlier)[1] - earlier.first, self.opening[1] - self.stage.first)
        windows = [(stage.first, stage.first + more) for stage in (self.stage, earlier)]
        return self.match.minus(self.match, *windows)

    def detected(self) -> str:
        """Say in how many runs the bot detected a change during this stage, and how soon."""
        firsts = [self._first_detection(read_knowledge(run.knowledge).changes) for run in self.match.runs]
        found = [detection for detection in firsts if detection]
        if not found:
            return ""
        delay = statistics.median(change.trial - self.stage.first + 1 for change in found)
        said = Counter(change.what for change in found).most_common(1)[0][0]
        return (
            f"A change was detected in {len(found)} of {len(firsts)} runs, after a median of {delay:g} trials: {said}"
        )

    def _first_detection(self, changes: list[Change]) -> Change | None:
        return next((change for change in changes if self.stage.first <= change.trial <= self.stage.last), None)


def _opening(stage: Stage) -> Window:
    return stage.first, min(stage.last, stage.first + OPENING_TRIALS - 1)


def views_of(comparison: Comparison, match: Pairing) -> list[StageView]:
    """Return a view of each stage, or none if nothing was scheduled."""
    stages = comparison.stages if len(comparison.stages) > 1 else []
    titles = [", ".join(each) for each in title_words(comparison, match)]
    alike = [title.lower() for title in titles]  # letter case makes no difference to a world's name
    firsts = [stages[alike.index(title)] for title in alike[: len(stages)]]
    return [
        StageView(match, stage, title, None if first is stage else first)
        for stage, title, first in zip(stages, titles, firsts, strict=False)
    ]


def title_words(comparison: Comparison, match: Pairing) -> list[list[str]]:
    """Return for each stage a phrase for each thing that differs between the stages."""
    maps = {run.map for run in match.runs}
    first_map = maps.pop() if len(maps) == 1 else "the run's first map"
    table = [
        (f"world {each.world}", _damage(each), each.against or match.opponent, each.map or first_map)
        for each in comparison.stages
    ]
    varying = [column for column, phrases in enumerate(zip(*table, strict=True)) if len(set(phrases)) > 1]
    return [[row[column] for column in varying or [0]] for row in table]


def _damage(stage: Stage) -> str:
    scaled = [f"{weapon} \N{MULTIPLICATION SIGN}{factor:g}" for weapon, factor in stage.damage.items()]
    return ", ".join(scaled) or "usual damage"


def win_rates(comparison: Comparison, match: Pairing, stage: Stage) -> list[tuple[float, float, float]]:
    """Return the percentage of trials won, with its interval, in the window around each trial of a stage.

    A window never reaches into another stage, so that a change shows at its own trial.
    """
    rates = []
    for trial in range(stage.first, stage.last + 1):
        half = min(WINDOW_TRIALS // 2, trial - stage.first + 1, stage.last - trial + 1)
        first, last = max(stage.first, trial - half), min(stage.last, trial + half)
        found = match.estimate((first, last))
        share = np.array([found.mean, found.low, found.high]) / (last - first + 1)
        mean, low, high = 100 * (share if comparison.free_for_all else (share + 1) / 2)
        rates.append((mean, low, high))
    return rates
