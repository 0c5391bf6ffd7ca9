"""This module lists the claims that a comparison tests, and gives their verdicts. It needs only each run's score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from membot.comparison.analysis import sequential, statistics
from membot.comparison.analysis.statistics import Estimate, Floats, Verdict

Sides = tuple[str, str]
"""A `Sides` holds the labels of a bot and its opponent."""


@dataclass(frozen=True)
class Sample:
    """A `Sample` holds one value for each run of a match, from which a mean and its interval are estimated.

    Subtracting one sample from another gives the paired differences, run by run.

    Attributes:
        scores: Each run's score, or its value of a metric. A run that has no value of the metric has NaN.
        unplayed: For each run, the number of its trials that were neither played nor forfeited.
        unfair: For each run, 1 if it was unfair and otherwise 0. For a metric, an unfinished run has 1 too.
        limit: The largest size that a score can have, which is its number of trials. For a metric it is infinite.
        least_variance: The least variance that the pairs' means are taken to have, so that equal scores still get an
            interval.
    """

    scores: Floats
    unplayed: Floats
    unfair: Floats
    limit: float
    least_variance: float = statistics.LEAST_VARIANCE

    def __neg__(self) -> "Sample":
        return replace(self, scores=0 - self.scores)

    def __sub__(self, other: "Sample") -> "Sample":
        return _total([self, -other], 1)

    @staticmethod
    def mean(samples: Sequence["Sample"]) -> "Sample":
        """Return the mean of several `samples`, run by run, over the runs that all of them have."""
        return _total(samples, len(samples))

    def estimate(self, any_time: bool = False) -> Estimate:
        """Return the sample's mean with its 95% interval and p-value.

        Args:
            any_time: Whether to use the sequential test, which stays valid even if the scores decided when to stop. By
                default it is Student's t-test.
        """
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
    """A `Finding` is the result of one test of whether one bot is better than another.

    Attributes:
        bot: The label of the bot that the verdict is about.
        other: The label of its opponent, or of the bot that it is compared with.
        estimate: The bot's mean score against that opponent, or its mean lead over that bot, with the interval.
        verdict: This is "better", "worse" or "undecided", after allowing for the number of tests in the comparison.
    """

    bot: str
    other: str
    estimate: Estimate
    verdict: Verdict

    def mirrored(self) -> "Finding":
        """Return the same finding from the other bot's side."""
        opposite: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}
        return Finding(self.other, self.bot, -self.estimate, opposite.get(self.verdict, "undecided"))


def judge(
    matches: Mapping[Sides, Sample],
    round_robin: bool,
    any_time: bool,
    free_for_all: bool = False,
    theirs: Mapping[Sides, Sample] | None = None,
) -> tuple[list[Finding], list[Finding]]:
    """Test a comparison's claims together, and return the findings for the matches and for the differences.

    There is a difference for each two bots that met the same opponents, with the leader named first. A score is a lead
    over the opponent already. For a metric, `theirs` has the opponent's values, and a match's finding is the lead over
    those.
    """
    own = [(*sides, (each - theirs[sides] if theirs else each).estimate(any_time)) for sides, each in matches.items()]
    claims = [] if free_for_all else list(own)  # in a free-for-all, only the differences between bots are tested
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
    """Return a sort key that puts the highest mean first, and a metric that has no value last."""
    return -found.mean if found.pairs else math.inf


def _standing(bot: str, others: str, frags: Estimate, differences: Sequence[Finding]) -> Finding:
    """Judge one bot of a free-for-all. It loses if any other does better, and wins if it does better than all."""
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
    """Return the matches in which more runs could still decide a verdict."""
    findings, differences = judge(matches, round_robin, True, free_for_all, theirs)
    bots = {bot for found in differences if _is_open(found) for bot in (found.bot, found.other)}
    if free_for_all:
        return set(matches) if bots else set()
    return {(found.bot, found.other) for found in findings if _is_open(found) or found.bot in bots}


def _is_open(found: Finding) -> bool:
    """Return whether more runs could decide a finding. They cannot if one of the two bots lacks the metric."""
    return found.verdict == "undecided" and found.estimate.pairs > 0
