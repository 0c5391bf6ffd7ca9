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
AT_ONCE = 2  # the samples learned at a time, when the work is spread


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
    """Options are numbered from 0 to `options` - 1. The feed gives an event's Use, a list of them, or None.

    With `spread`, an episode is learned a little with each event that follows it, which changes no answer.
    """

    _one_hot = ("option",)

    def __init__(
        self,
        options: int,
        feed: Callable[[Event], Use | list[Use] | None],
        settings: Estimator | None = None,
        *,
        spread: bool = False,
    ) -> None:
        settings = settings or EffectivenessSettings()
        self.settings: Estimator = settings
        self.options, self._feed, self._spread = count("options", options), feed, spread
        super().__init__([alternatives("option", options), *settings.channels()], settings.forgetting)
        self._episode: dict[tuple[int, int], list[Use]] = {}

    def observe(self, event: Event) -> None:
        if self._waiting:
            self.learn_waiting(AT_ONCE)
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
        self.add_later(self._close_episode())
        if not self._spread:
            self.learn_waiting()

    def _close_episode(self) -> list[Use]:
        """Its uses, merged by option and band."""
        bands, self._episode, merged = self._episode, {}, []
        for (option, _), uses in bands.items():
            _, conditions, seconds, effects = zip(*uses, strict=True)
            if self.settings.learns_from(sum(seconds)):
                merged.append(self._checked((option, sum(conditions) / len(uses), sum(seconds), sum(effects))))
        return merged

    def add(self, use: Use) -> int:
        """Learn one use at once, without an episode, and return its category."""
        return self.learn(self._sample(self._checked(use)))

    def add_later(self, uses: Iterable[Use]) -> None:
        """As `learn_later`, for uses that have been checked."""
        self.learn_later(map(self._sample, uses))

    def _sample(self, use: Use) -> Sample:
        option, condition, seconds, effect = use
        inputs = [one_hot(int(option), self.options), *self.settings.inputs(condition, seconds, effect)]
        return Sample(inputs, seconds, effect)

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

    def _checked(self, use: tuple[float, float, float, float]) -> Use:
        option, condition, seconds, effect = use
        return Use(
            whole("an option", option, 0, self.options - 1),
            number("the condition", condition, 0, 1),
            number("the seconds of a use", seconds, 0),
            number("the effect of a use", effect),
        )
