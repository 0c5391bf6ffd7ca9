"""Semantic memory of how well each option works under a continuous condition, such as a weapon at a distance."""

import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memory.channels import one_hot
from memory.checks import State, count, number, subset, whole
from memory.estimators import EffectivenessSettings, Estimate, Estimator
from memory.events import Event
from memory.semantic import Facts, Sample, alternatives, named

BANDS = 20  # an episode gives one sample for each option and band of the condition


class Use(NamedTuple):
    """An option was used for some seconds under a condition in [0, 1], with some effect (0 for a miss).

    Scale the effect so that about 1 a second is very good. An effect that comes late has 0 seconds.
    """

    option: float
    condition: float
    seconds: float
    effect: float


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
        settings: Estimator | None = None,
    ) -> None:
        settings = settings or EffectivenessSettings()
        self.settings: Estimator = settings
        self.options, self._feed = count("options", options), feed
        super().__init__([alternatives("option", options), *settings.channels()], settings.forgetting)
        self._episode: dict[tuple[int, int], list[Use]] = {}

    def observe(self, event: Event) -> None:
        if (fed := self._feed(event)) is None:
            return
        for use in fed if isinstance(fed, list) else (fed,):
            option, condition, _, _ = use = self._checked(use)
            self._episode.setdefault((int(option), int(condition * BANDS)), []).append(use)

    @property
    def open_uses(self) -> list[Use]:
        """Those of the episode under way, which it has been shown and has yet to learn."""
        return [use for band in self._episode.values() for use in band]

    def end_episode(self) -> None:
        bands, self._episode = self._episode, {}
        for (option, _), uses in bands.items():
            _, conditions, seconds, effects = zip(*uses, strict=True)
            if self.settings.learns_from(sum(seconds)):
                self.add(Use(option, sum(conditions) / len(uses), sum(seconds), sum(effects)))

    def add(self, use: Use) -> int:
        """Learn one use at once, without an episode, and return its category."""
        option, condition, seconds, effect = self._checked(use)
        inputs = [one_hot(int(option), self.options), *self.settings.inputs(condition, seconds, effect)]
        return self.learn(Sample(inputs, seconds, effect))

    def rank(self, condition: float, allowed: Iterable[int] | None = None, *, explore: bool = False) -> list[Estimate]:
        """The allowed options (all by default), best first. `explore` adds the bonus to the scores. Never learns."""
        condition, options = number("the condition", condition, 0, 1), subset("option", allowed, self.options)
        estimates = self.settings.estimates(self, condition, options, explore)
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
            value = self.settings.value(self, fact.category)
            rules.append(EffectRule(fact.category, named(fact, "option"), low, high, value, fact.evidence))
        return rules

    def restore(self, state: State) -> None:
        super().restore(state)
        self._episode = {}

    def _checked(self, use: Use) -> Use:
        option, condition, seconds, effect = use
        return Use(
            whole("an option", option, 0, self.options - 1),
            number("the condition", condition, 0, 1),
            number("the seconds of a use", seconds, 0),
            number("the effect of a use", effect),
        )
