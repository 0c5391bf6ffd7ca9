"""Two ways for `Effectiveness` to learn and read an option's worth: a pooled running mean, and the paper's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Protocol

import numpy as np

from memory.channels import Channel
from memory.checks import number
from memory.forgetting import Forgetting
from memory.semantic import DEFAULT_FORGETTING, Facts

PRIOR_SECONDS = 0.25  # keeps the bonus of an untried option finite
SHORTEST_SECONDS = 0.05  # less evidence than this is too little to divide by, and counts as this much

Vigilance = Annotated[float, "How alike the conditions (distances) of one rule must be, from 0 to 1."]


class Estimate(NamedTuple):
    """An option's effect a second, the seconds of use behind that figure, and the score that it is ranked by."""

    option: int
    value: float
    seconds: float
    score: float


class Estimator(Protocol):
    """The settings of an `Effectiveness`, which also say how it learns and reads a value."""

    @property
    def forgetting(self) -> Forgetting: ...

    def channels(self) -> list[Channel]:
        """Those that follow the option's. The first is named "condition"."""

    def inputs(self, condition: float, seconds: float, effect: float) -> list[list[float]]:
        """One use, in those channels."""

    def learns_from(self, seconds: float) -> bool:
        """Whether an episode's uses of an option, with so many seconds in all, make a sample."""

    def value(self, facts: Facts, category: int) -> float:
        """A category's effect a second."""

    def estimates(self, facts: Facts, condition: float, options: Sequence[int], explore: bool) -> list[Estimate]:
        """One for each option."""


@dataclass(frozen=True)
class EffectivenessSettings:
    """Categories keep a running mean, and an option's categories are pooled around the condition."""

    vigilance: Vigilance = 0.9
    width: Annotated[float, "Of the Gaussian that pools rules around a condition, as a share of its range."] = 0.08
    bonus: Annotated[float, "In exploring, this / sqrt(pooled seconds + 0.25) is added to a value."] = 0.3
    forgetting: Forgetting = DEFAULT_FORGETTING

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)
        number("width", self.width, 1e-6)
        number("bonus", self.bonus, 0)

    @staticmethod
    def paper() -> "GreatestCue":
        return GreatestCue()

    def channels(self) -> list[Channel]:
        return [Channel(1, rho=self.vigilance, name="condition")]

    def inputs(self, condition: float, seconds: float, effect: float) -> list[list[float]]:
        return [[condition]]

    def learns_from(self, seconds: float) -> bool:
        return True

    def value(self, facts: Facts, category: int) -> float:
        return _rate(facts.totals[category], facts.evidence[category])

    def estimates(self, facts: Facts, condition: float, options: Sequence[int], explore: bool) -> list[Estimate]:
        low, rest = facts.art.weights("condition").T
        nearness = np.exp(-0.5 * (((low + 1 - rest) / 2 - condition) / self.width) ** 2)
        sums = np.array([facts.evidence, facts.totals]) * nearness
        seconds, effects = sums.dot(facts.art.weights("option")).tolist()
        bonus = self.bonus if explore else 0.0
        estimates = []
        for option in options:
            value = _rate(effects[option], seconds[option])
            score = value + bonus / math.sqrt(seconds[option] + PRIOR_SECONDS)
            estimates.append(Estimate(option, value, seconds[option], score))
        return estimates


@dataclass(frozen=True)
class GreatestCue:
    """The paper's (section IV-A): effectiveness is a third channel, which retrieval cues with its greatest value.

    The vigilances are 1, 0.9 and 0.8, and the learning rates 1, 0.1 and 0.2. An option's score is eq. 1.
    """

    vigilance: Vigilance = 0.9
    forgetting: Forgetting = DEFAULT_FORGETTING

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)

    def channels(self) -> list[Channel]:
        condition = Channel(1, beta=0.1, rho=self.vigilance, name="condition")
        return [condition, Channel(1, beta=0.2, rho=0.8, name="effectiveness")]

    def inputs(self, condition: float, seconds: float, effect: float) -> list[list[float]]:
        return [[condition], [min(max(_rate(effect, seconds), 0.0), 1.0)]]

    def learns_from(self, seconds: float) -> bool:
        return seconds > 0  # a late effect alone adds to a mean, but is no rate by itself

    def value(self, facts: Facts, category: int) -> float:
        return facts.art.read(category)["effectiveness"].centre[0]

    def estimates(self, facts: Facts, condition: float, options: Sequence[int], explore: bool) -> list[Estimate]:
        passing, choices = facts.art.resonant([None, [condition], [1.0]], rho=(0, self.vigilance, 0))
        owners = facts.art.weights("option")[passing].argmax(axis=1)
        best = {option: Estimate(option, 0.0, 0.0, 0.0) for option in options}
        for category, option, choice in zip(passing.tolist(), owners.tolist(), choices.tolist(), strict=True):
            if option in best and choice > best[option].score:
                best[option] = Estimate(option, self.value(facts, category), facts.evidence[category], choice)
        return list(best.values())


def _rate(effect: float, seconds: float) -> float:
    return effect / max(seconds, SHORTEST_SECONDS)
