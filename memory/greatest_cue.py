"""This module has the paper's own semantic memory of weapon effectiveness (section IV-A)."""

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
    """`GreatestCueSettings` holds the settings of a `GreatestCue`. Its other parameters are fixed, as in the paper.

    Attributes:
        forgetting: How many rules are kept, and how fast the confidence in an unused one decays.
    """

    vigilance: Annotated[
        float, "Samples share a rule if their conditions, such as distances, match this well, from 0 to 1."
    ] = 0.9
    forgetting: Forgetting = DEFAULT_FORGETTING

    def __post_init__(self) -> None:
        number("vigilance", self.vigilance, 0, 1)


class GreatestCue(Facts):
    """A `GreatestCue` learns which option works best under which condition, as Wang et al. (2012) do in section IV-A.

    It is a fusion ART network with three channels: the option (a weapon), the condition (a distance) and the
    effectiveness. Their vigilances are 1, 0.9 and 0.8, and their learning rates are 1, 0.1 and 0.2. To choose, it cues
    the network with the condition and the greatest possible effectiveness, and scores each option by its best
    category's choice function (eq. 1).

    It therefore prefers the option with the luckiest sample. `Effectiveness` has the same interface, and compares
    means.

    Args:
        options: The number of options, which are numbered from 0.
        feed: A function that returns the `Use` or uses of an option that a played-back event shows, or None.
        settings: The vigilance of the condition, and the capacity.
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
        """Collect the uses that a played-back `event` shows. They are learned when the episode ends."""
        for use in checked_uses(self._feed(event), self.options):
            self._episode.setdefault((int(use.option), int(use.condition * _BANDS)), []).append(use)

    def end_episode(self) -> None:
        """Learn one sample for each option and band of the condition that was used in the episode."""
        bands, self._episode = self._episode, {}
        for (option, _), uses in bands.items():
            _, conditions, times, effects = zip(*uses, strict=True)
            if seconds := sum(times):  # an effect with no time of use gives no rate
                rate = min(max(sum(effects) / max(seconds, SHORTEST_SECONDS), 0.0), 1.0)
                inputs = [one_hot(option, self.options), [sum(conditions) / len(uses)], [rate]]
                self.learn(Sample(inputs, seconds, sum(effects)))

    def rank(self, condition: float, allowed: Iterable[int] | None = None) -> list[Estimate]:
        """Return an estimate for each allowed option, the best first. This never learns.

        Args:
            condition: The condition, from 0 to 1. An option with no rule for it scores 0.
            allowed: The numbers of the options to rank. By default, all are ranked.
        """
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
        """Return the estimate of the best allowed option, or of a random one if none has a rule for the condition.

        Args:
            condition: The condition, from 0 to 1.
            rng: The random number generator that breaks ties.
            allowed: The numbers of the options to choose from. By default, all are allowed.
            explore: This has no effect, since the paper's method does not explore. `Effectiveness` takes the same
                argument.
        """
        return best_of(self.rank(condition, allowed), rng)

    def _value(self, category: int) -> float:
        return self.art.read(category)["effectiveness"].centre[0]

    def rules(self) -> list[EffectRule]:
        """Return every category as a rule, with the best supported first."""
        rules = []
        for fact in self.facts():
            (low,), (high,) = fact.pattern["condition"]
            value = self._value(fact.category)
            rules.append(EffectRule(fact.category, named(fact, "option"), low, high, value, fact.evidence))
        return rules

    def restore(self, state: State) -> None:
        """Replace the rules by those of a saved `state`, and drop the uses collected from an unfinished episode."""
        super().restore(state)
        self._episode = {}
