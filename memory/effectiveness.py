"""Semantic memory of how well each option works under a continuous condition, such as a weapon at a distance."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from memory.channels import Channel, one_hot
from memory.checks import count, number, subset, whole
from memory.events import Event
from memory.forgetting import Forgetting
from memory.semantic import DEFAULT_FORGETTING, Facts, Sample, alternatives, named

BANDS = 20  # an episode gives one sample for each option and band of the condition
PRIOR_SECONDS = 0.25  # keeps the bonus of an untried option finite
SHORTEST_SECONDS = 0.05  # less evidence than this is too little to divide by, and counts as this much


@dataclass(frozen=True)
class EffectivenessSettings:
    """By default, categories keep a running mean, and an option's categories are pooled around the condition."""

    pooled: bool = True  # False gives the paper's three channels and its cue of greatest effectiveness
    vigilance: float = 0.9  # for the condition
    width: float = 0.08  # of the Gaussian that pools, in units of the condition
    bonus: float = 0.3  # bonus / sqrt(pooled seconds + 0.25) is added to a value when exploring
    forgetting: Forgetting = DEFAULT_FORGETTING

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)
        number("width", self.width, 1e-6)
        number("bonus", self.bonus, 0)

    @classmethod
    def paper(cls) -> "EffectivenessSettings":
        """Section IV-A: vigilances 1, 0.9 and 0.8, and learning rates 1, 0.1 and 0.2."""
        return cls(pooled=False)


class Use(NamedTuple):
    """An option was used for some seconds under a condition in [0, 1], with some effect (0 for a miss).

    Scale the effect so that about 1 a second is very good. An effect that comes late has 0 seconds.
    """

    option: float
    condition: float
    seconds: float
    effect: float


class Estimate(NamedTuple):
    """An option's effect a second, the seconds of use behind that figure, and the score that it is ranked by."""

    option: int
    value: float
    seconds: float
    score: float


class EffectRule(NamedTuple):
    """IF the condition lies from `low` to `high` THEN `option` has `value`, as in the paper's Table II."""

    category: int
    option: int
    low: float
    high: float
    value: float
    seconds: float


class Effectiveness(Facts):
    """Options are numbered from 0 to `options` - 1. The feed gives an event's Use, a list of them, or None."""

    _one_hot = ("option",)

    def __init__(
        self,
        options: int,
        feed: Callable[[Event], Use | list[Use] | None],
        settings: EffectivenessSettings | None = None,
    ) -> None:
        self.settings = settings = settings or EffectivenessSettings()
        self.options, self._feed = count("options", options), feed
        beta = 1.0 if settings.pooled else 0.1
        channels = [alternatives("option", options), Channel(1, beta=beta, rho=settings.vigilance, name="condition")]
        if not settings.pooled:
            channels.append(Channel(1, beta=0.2, rho=0.8, name="effectiveness"))
        super().__init__(channels, settings.forgetting)
        self._episode: dict[tuple[int, int], list[Use]] = {}

    def observe(self, event: Event) -> None:
        if (fed := self._feed(event)) is None:
            return
        for use in fed if isinstance(fed, list) else (fed,):
            option, condition, _, _ = use = self._checked(use)
            self._episode.setdefault((int(option), int(condition * BANDS)), []).append(use)

    def end_episode(self) -> None:
        bands, self._episode = self._episode, {}
        for (option, _), uses in bands.items():
            _, conditions, seconds, effects = zip(*uses, strict=True)
            if self.settings.pooled or any(seconds):  # a late effect alone adds to a mean, but is no rate by itself
                self.add(Use(option, sum(conditions) / len(uses), sum(seconds), sum(effects)))

    def add(self, use: Use) -> int:
        """Learn one use at once, without an episode, and return its category."""
        option, condition, seconds, effect = self._checked(use)
        inputs = [one_hot(int(option), self.options), [condition]]
        if not self.settings.pooled:
            inputs.append([min(max(_rate(effect, seconds), 0.0), 1.0)])
        return self.learn(Sample(inputs, seconds, effect))

    def rank(self, condition: float, allowed: Iterable[int] | None = None, *, explore: bool = False) -> list[Estimate]:
        """The allowed options (all by default), best first. `explore` adds the bonus to the scores. Never learns."""
        condition, options = number("the condition", condition, 0, 1), subset("option", allowed, self.options)
        estimates = self._pool(condition, options, explore) if self.settings.pooled else self._cue(condition, options)
        return sorted(estimates, key=lambda estimate: -estimate.score)

    def choose(
        self, condition: float, rng: random.Random, allowed: Iterable[int] | None = None, *, explore: bool = True
    ) -> Estimate:
        """The best allowed option. Chance settles a tie, such as that among options of which nothing is known."""
        ranking = self.rank(condition, allowed, explore=explore)
        return rng.choice([estimate for estimate in ranking if estimate.score == ranking[0].score])

    def rules(self) -> list[EffectRule]:
        """Every category as a rule, the best supported first."""
        rules = []
        for fact in self.facts():
            (low,), (high,) = fact.pattern["condition"]
            value = self._value(fact.category)
            rules.append(EffectRule(fact.category, named(fact, "option"), low, high, value, fact.evidence))
        return rules

    def _pool(self, condition: float, options: list[int], explore: bool) -> list[Estimate]:
        low, rest = self.art.weights("condition").T
        nearness = np.exp(-0.5 * (((low + 1 - rest) / 2 - condition) / self.settings.width) ** 2)
        seconds, effects = (
            (np.array([self._evidence, self._totals]) * nearness).dot(self.art.weights("option")).tolist()
        )
        bonus = self.settings.bonus if explore else 0.0
        estimates = []
        for option in options:
            value = _rate(effects[option], seconds[option])
            score = value + bonus / math.sqrt(seconds[option] + PRIOR_SECONDS)
            estimates.append(Estimate(option, value, seconds[option], score))
        return estimates

    def _cue(self, condition: float, options: list[int]) -> list[Estimate]:
        """The paper's retrieval: the score is eq. 1 for the condition together with the greatest effectiveness."""
        passing, choices = self.art.resonant([None, [condition], [1.0]], rho=(0, self.settings.vigilance, 0))
        owners = self.art.weights("option")[passing].argmax(axis=1)
        best = {option: Estimate(option, 0.0, 0.0, 0.0) for option in options}
        for category, option, choice in zip(passing.tolist(), owners.tolist(), choices.tolist(), strict=True):
            if option in best and choice > best[option].score:
                best[option] = Estimate(option, self._value(category), self._evidence[category], choice)
        return list(best.values())

    def _value(self, category: int) -> float:
        if self.settings.pooled:
            return _rate(self._totals[category], self._evidence[category])
        return self.art.read(category)["effectiveness"].centre[0]

    def _checked(self, use: Use) -> Use:
        option, condition, seconds, effect = use
        return Use(
            whole("an option", option, 0, self.options - 1),
            number("the condition", condition, 0, 1),
            number("the seconds of a use", seconds, 0),
            number("the effect of a use", effect),
        )


def _rate(effect: float, seconds: float) -> float:
    return effect / max(seconds, SHORTEST_SECONDS)
