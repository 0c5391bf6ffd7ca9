"""The claims that a comparison tests, and their verdicts. It needs only each run's score, whatever the game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from membot.comparison.analysis import sequential, statistics
from membot.comparison.analysis.statistics import Estimate, Floats, Verdict

Sides = tuple[str, str]
"""The labels of a bot and its opponent."""


@dataclass(frozen=True)
class Sample:
    """Each run's score, and the number of its trials that count for nobody. Scores lie within ±`limit`."""

    scores: Floats
    unplayed: Floats
    limit: float

    def __neg__(self) -> "Sample":
        return Sample(0 - self.scores, self.unplayed, self.limit)

    def __sub__(self, other: "Sample") -> "Sample":
        return _total([self, -other], 1)

    @staticmethod
    def mean(samples: Sequence["Sample"]) -> "Sample":
        """Run by run, over the runs that all of them have."""
        return _total(samples, len(samples))

    def estimate(self, any_time: bool = False) -> Estimate:
        """With `any_time`, it holds although the scores decided when to stop."""
        method = sequential.estimate if any_time else statistics.estimate
        return method(self.scores, self.limit, self.unplayed)


def _total(samples: Sequence[Sample], divisor: int) -> Sample:
    runs = min(len(sample.scores) for sample in samples)
    return Sample(
        np.sum([sample.scores[:runs] for sample in samples], axis=0) / divisor,
        np.sum([sample.unplayed[:runs] for sample in samples], axis=0) / divisor,
        sum(sample.limit for sample in samples) / divisor,
    )


@dataclass(frozen=True)
class Finding:
    """Whether `bot` is better than `other`."""

    bot: str
    other: str
    estimate: Estimate
    verdict: Verdict

    def mirrored(self) -> "Finding":
        opposite: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}
        return Finding(self.other, self.bot, -self.estimate, opposite.get(self.verdict, "undecided"))


def judge(matches: Mapping[Sides, Sample], round_robin: bool, any_time: bool) -> tuple[list[Finding], list[Finding]]:
    """A finding for each match, and one for each two bots that met the same opponents, the leader named first."""
    claims = [(*sides, sample.estimate(any_time)) for sides, sample in matches.items()]
    if not round_robin:
        bots = dict.fromkeys(bot for bot, _ in matches)
        overall = {bot: Sample.mean([matches[sides] for sides in matches if sides[0] == bot]) for bot in bots}
        for first, second in combinations(sorted(bots, key=lambda bot: -overall[bot].scores.mean()), 2):
            gap = (overall[first] - overall[second]).estimate(any_time)
            claims.append((first, second, gap) if gap.mean >= 0 else (second, first, -gap))
    verdicts = statistics.verdicts([claim[2] for claim in claims])
    judged = [Finding(*claim, verdict) for claim, verdict in zip(claims, verdicts, strict=True)]
    return judged[: len(matches)], judged[len(matches) :]


def undecided_matches(matches: Mapping[Sides, Sample], round_robin: bool) -> set[Sides]:
    """The matches in which more runs could bring in a verdict."""
    findings, differences = judge(matches, round_robin, any_time=True)
    bots = {bot for found in differences if found.verdict == "undecided" for bot in (found.bot, found.other)}
    return {(found.bot, found.other) for found in findings if found.verdict == "undecided" or found.bot in bots}
