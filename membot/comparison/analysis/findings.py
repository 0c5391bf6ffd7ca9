"""The claims that a comparison tests, and their verdicts. It needs only each run's score, whatever the game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from membot.comparison.analysis import sequential, statistics
from membot.comparison.analysis.statistics import Estimate, Floats, Verdict

Sides = tuple[str, str]
"""The labels of a bot and its opponent."""


@dataclass(frozen=True)
class Sample:
    """Each run's score, the number of its trials that nobody played or forfeited, and 1 if it was unfair."""

    scores: Floats
    unplayed: Floats
    unfair: Floats
    limit: float
    """Scores lie within ±`limit`. For a metric it is infinite, and a run that has no value scores NaN."""
    least_variance: float = statistics.LEAST_VARIANCE

    def __neg__(self) -> "Sample":
        return replace(self, scores=0 - self.scores)

    def __sub__(self, other: "Sample") -> "Sample":
        return _total([self, -other], 1)

    @staticmethod
    def mean(samples: Sequence["Sample"]) -> "Sample":
        """Run by run, over the runs that all of them have."""
        return _total(samples, len(samples))

    def estimate(self, any_time: bool = False) -> Estimate:
        """With `any_time`, it holds although the scores decided when to stop."""
        method = sequential.estimate if any_time else statistics.estimate
        if math.isfinite(self.limit):
            return method(self.scores, self.limit, self.unplayed, self.unfair, self.least_variance)
        pairs = np.arange(len(self.scores)) // 2
        values = self.scores[~np.isin(pairs, pairs[np.isnan(self.scores)])]
        if not len(values):
            return Estimate(math.nan, -math.inf, math.inf, 1.0, 0)
        found = method(values, least_variance=self.least_variance)
        return replace(found, p_value=1.0) if self.unfair.any() else found


def _total(samples: Sequence[Sample], divisor: int) -> Sample:
    runs = min(len(sample.scores) for sample in samples)
    return Sample(
        np.sum([sample.scores[:runs] for sample in samples], axis=0) / divisor,
        np.sum([sample.unplayed[:runs] for sample in samples], axis=0) / divisor,
        np.max([sample.unfair[:runs] for sample in samples], axis=0),
        sum(sample.limit for sample in samples) / divisor,
        samples[0].least_variance,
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


def judge(
    matches: Mapping[Sides, Sample],
    round_robin: bool,
    any_time: bool,
    free_for_all: bool = False,
    theirs: Mapping[Sides, Sample] | None = None,
) -> tuple[list[Finding], list[Finding]]:
    """A finding for each match, and one for each two bots that met the same opponents, the leader named first.

    A score is a lead already. For a metric, `theirs` has the opponent's values, and a match's finding is the lead.
    """
    own = [(*sides, (each - theirs[sides] if theirs else each).estimate(any_time)) for sides, each in matches.items()]
    claims = [] if free_for_all else list(own)  # that a bot has any frags is no claim
    if not round_robin:
        bots = dict.fromkeys(bot for bot, _ in matches)
        overall = {bot: Sample.mean([matches[sides] for sides in matches if sides[0] == bot]) for bot in bots}
        for first, second in combinations(sorted(bots, key=lambda bot: rank_key(overall[bot].estimate())), 2):
            gap = (overall[first] - overall[second]).estimate(any_time)
            claims.append((second, first, -gap) if gap.mean + gap.unplayed < 0 else (first, second, gap))
    verdicts = statistics.verdicts([claim[2] for claim in claims])
    judged = [Finding(*claim, verdict) for claim, verdict in zip(claims, verdicts, strict=True)]
    if free_for_all:
        return [_standing(*each, judged) for each in own], judged
    return judged[: len(matches)], judged[len(matches) :]


def rank_key(found: Estimate) -> float:
    """Sorts the highest mean first, and last a metric that has no value."""
    return -found.mean if found.pairs else math.inf


def _standing(bot: str, others: str, frags: Estimate, differences: Sequence[Finding]) -> Finding:
    """A bot loses a free-for-all if any other does better, and wins it if it does better than every other."""
    its = [each if each.bot == bot else each.mirrored() for each in differences if bot in (each.bot, each.other)]
    order = {"worse": 0, "undecided": 1, "better": 2}
    deciding = min(its, key=lambda each: (order[each.verdict], each.estimate.mean))
    return Finding(bot, others, replace(frags, p_value=deciding.estimate.p_value), deciding.verdict)


def undecided_matches(
    matches: Mapping[Sides, Sample],
    round_robin: bool,
    free_for_all: bool = False,
    theirs: Mapping[Sides, Sample] | None = None,
) -> set[Sides]:
    """The matches in which more runs could bring in a verdict."""
    findings, differences = judge(matches, round_robin, True, free_for_all, theirs)
    bots = {bot for found in differences if _is_open(found) for bot in (found.bot, found.other)}
    if free_for_all:
        return set(matches) if bots else set()
    return {(found.bot, found.other) for found in findings if _is_open(found) or found.bot in bots}


def _is_open(found: Finding) -> bool:
    """No number of runs decides a metric that one of the two does not have."""
    return found.verdict == "undecided" and found.estimate.pairs > 0
