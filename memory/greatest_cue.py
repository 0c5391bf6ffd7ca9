"""The paper's own semantic memory of effectiveness (section IV-A), which is cued with the greatest effectiveness."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

from memory.channels import Channel, one_hot
from memory.checks import State, number, subset
from memory.effectiveness import SHORTEST_SECONDS, EffectRule, Estimate, Use, best_of, checked_uses
from memory.events import Event
from memory.forgetting import Forgetting
from memory.semantic import DEFAULT_FORGETTING, Facts, Sample, alternatives, named

_BANDS = 20  # an episode gives one sample for each option and band of the condition


@dataclass(frozen=True)
class GreatestCueSettings:
    """The settings of a GreatestCue. The other vigilances, and the learning rates, are the paper's."""

    vigilance: Annotated[float, "How alike the conditions (distances) of one rule must be, from 0 to 1."] = 0.9
    forgetting: Forgetting = DEFAULT_FORGETTING

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)


class GreatestCue(Facts):
    """A network with the channels option, condition and effectiveness. It is fed and asked as an Effectiveness is.

    The vigilances are 1, 0.9 and 0.8, and the learning rates 1, 0.1 and 0.2. An option's score is eq. 1.
    """

    _one_hot = ("option",)

    def __init__(
        self, options: int, feed: Callable[[Event], Use | list[Use] | None], settings: GreatestCueSettings | None = None
    ) -> None:
        self.options, self._feed, self.settings = options, feed, settings or GreatestCueSettings()
        condition = Channel(1, beta=0.1, rho=self.settings.vigilance, name="condition")
        channels = [alternatives("option", options), condition, Channel(1, beta=0.2, rho=0.8, name="effectiveness")]
        super().__init__(channels, self.settings.forgetting)
        self._episode: dict[tuple[int, int], list[Use]] = {}

    def observe(self, event: Event) -> None:
        for use in checked_uses(self._feed(event), self.options):
            self._episode.setdefault((int(use.option), int(use.condition * _BANDS)), []).append(use)

    def end_episode(self) -> None:
        bands, self._episode = self._episode, {}
        for (option, _), uses in bands.items():
            _, conditions, times, effects = zip(*uses, strict=True)
            if seconds := sum(times):  # a late effect alone is no rate
                rate = min(max(sum(effects) / max(seconds, SHORTEST_SECONDS), 0.0), 1.0)
                inputs = [one_hot(option, self.options), [sum(conditions) / len(uses)], [rate]]
                self.learn(Sample(inputs, seconds, sum(effects)))

    def rank(self, condition: float, allowed: Iterable[int] | None = None) -> list[Estimate]:
        """Returns the allowed options (all by default), best first. One with no rule here scores 0. Never learns."""
        cue = [None, [number("the condition", condition, 0, 1)], [1.0]]
        passing, choices = self.art.resonant(cue, rho=(0, self.settings.vigilance, 0))
        owners = self.art.weights("option")[passing].argmax(axis=1)
        best = {option: Estimate(option, 0.0, 0.0, 0.0) for option in subset("option", allowed, self.options)}
        for category, option, choice in zip(passing.tolist(), owners.tolist(), choices.tolist(), strict=True):
            if option in best and choice > best[option].score:
                best[option] = Estimate(option, self._value(category), self.evidence[category], choice)
        return sorted(best.values(), key=lambda estimate: -estimate.score)

    def choose(
        self, condition: float, rng: random.Random, allowed: Iterable[int] | None = None, *, explore: bool = True
    ) -> Estimate:
        """Returns the best allowed option, or one by chance if none has a rule here. It has no other exploration."""
        return best_of(self.rank(condition, allowed), rng)

    def _value(self, category: int) -> float:
        return self.art.read(category)["effectiveness"].centre[0]

    def rules(self) -> list[EffectRule]:
        """Returns every category as a rule, the best supported first."""
        rules = []
        for fact in self.facts():
            (low,), (high,) = fact.pattern["condition"]
            value = self._value(fact.category)
            rules.append(EffectRule(fact.category, named(fact, "option"), low, high, value, fact.evidence))
        return rules

    def restore(self, state: State) -> None:
        super().restore(state)
        self._episode = {}
