"""Semantic memory of how well each option works under a continuous condition, such as a weapon at a distance."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from memory.art import FusionART, check_one_hot
from memory.checks import Floats, State, number, saved, saved_array, saved_only, subset, whole
from memory.events import Event
from memory.values.coarse import Layer
from memory.values.coding import Options
from memory.values.memory import LARGEST_VALUE, ValueMemory, ValueSettings
from memory.values.reading import Reading
from memory.values.rules import ValueRule, saved_rules

SHORTEST_SECONDS = 0.05  # less evidence than this is too little to divide by, and counts as this much
_OLD_KEYS = ("art", "evidence", "totals")


class Use(NamedTuple):
    """An option was used for some seconds under a condition in [0, 1], with some effect (0 for a miss).

    An effect that comes late has 0 seconds.
    """

    option: float
    condition: float
    seconds: float
    effect: float


class Estimate(NamedTuple):
    """An option's effect a second, the seconds of use behind the rule that won, and the score that it is ranked by."""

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


@dataclass(frozen=True)
class EffectivenessSettings(ValueSettings):
    """The settings of an Effectiveness. Its evidence is counted in seconds of use."""

    vigilance: Annotated[float, "How alike the conditions (distances) of one rule must be, from 0 to 1."] = 0.9
    borrow: Annotated[float, "How many seconds of use a borrowed estimate counts as, against a rule's own."] = 1.0
    bonus: Annotated[float, "In exploring, a value is raised by this many standard errors."] = 1.5
    sample_seconds: Annotated[float, "The uses of one option are merged into samples of about this length."] = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        number("bonus", self.bonus, 0, 100)
        number("sample_seconds", self.sample_seconds, 0)


class Effectiveness:
    """Learns each option's effect a second, misses included, in a ValueMemory whose situation is the condition.

    The feed gives an event's Use, a list of them, or None. An option's uses are merged until they have lasted for
    `sample_seconds`, and are learned when its next use begins or the episode ends. `options`, `layers` and
    `proportional` are as for a ValueMemory.
    """

    def __init__(
        self,
        options: int | Sequence[int],
        feed: Callable[[Event], Use | list[Use] | None],
        settings: EffectivenessSettings | None = None,
        *,
        layers: Sequence[Layer] | None = None,
        proportional: bool = False,
    ) -> None:
        self.settings, self.options, self._feed = settings or EffectivenessSettings(), Options(options).count, feed
        self.network = self._network(options if isinstance(options, Sequence) else [options], layers, proportional)
        self._merging: dict[int, Use] = {}  # by option, the uses that have yet to be learned

    def _network(self, traits: Sequence[int], layers: Sequence[Layer] | None, proportional: bool) -> ValueMemory:
        return ValueMemory(1, traits, self.settings, layers, proportional=proportional)

    @property
    def _first_option(self) -> int:
        """The number that option 0 has in the network."""
        return 0

    def __len__(self) -> int:
        return len(self.network)

    def observe(self, event: Event) -> None:
        """Takes an episode's next event."""
        for use in checked_uses(self._feed(event), self.options):
            self._merge(use)

    def _merge(self, use: Use) -> None:
        option = int(use.option)
        if (earlier := self._merging.get(option)) and use.seconds and earlier.seconds >= self.settings.sample_seconds:
            self._learn(earlier)
            self.network.fit()
        elif earlier:
            seconds = earlier.seconds + use.seconds
            condition = earlier.condition + (use.condition - earlier.condition) * (seconds and use.seconds / seconds)
            use = Use(option, min(condition, 1.0), seconds, earlier.effect + use.effect)
        self._merging[option] = use

    def end_episode(self) -> None:
        uses, self._merging = self._merging.values(), {}
        for use in uses:
            self._learn(use)
        self.network.fit(bool(uses))

    def add(self, use: Use) -> int:
        """Learns one use at once, without an episode, and returns its rule's category."""
        rule = self._learn(*checked_uses(use, self.options))
        self.network.fit()
        return rule

    def _learn(self, use: Use) -> int:
        option, seconds = self._first_option + int(use.option), max(use.seconds, SHORTEST_SECONDS)
        rate = min(max(use.effect / seconds, -LARGEST_VALUE), LARGEST_VALUE)
        return self.network.learn([use.condition], option, rate, seconds, fit=False)

    def read(self, conditions: Sequence[float] | Floats, options: Sequence[int]) -> Reading:
        """Reads these options under many conditions at once, which are not checked. Never learns."""
        first = self._first_option
        return self.network.read_many(np.array(conditions)[:, None], [first + option for option in options])

    def scores(self, reading: Reading, explore: bool) -> Floats:
        """Returns the values of a reading, each raised by its exploration bonus if `explore` is set."""
        if not explore:
            return reading.values
        bonuses = self.settings.bonus * reading.errors
        return reading.values * np.exp(bonuses) if self.network.proportional else reading.values + bonuses

    def rank(self, condition: float, allowed: Iterable[int] | None = None, *, explore: bool = False) -> list[Estimate]:
        """Returns the allowed options (all by default), best first. `explore` adds the bonus. Never learns."""
        options = subset("option", allowed, self.options)
        reading = self.read([number("the condition", condition, 0, 1)], options)
        columns = (each[0].tolist() for each in (reading.values, reading.evidence, self.scores(reading, explore)))
        return sorted(map(Estimate, options, *columns), key=lambda estimate: -estimate.score)

    def choose(
        self, condition: float, rng: random.Random, allowed: Iterable[int] | None = None, *, explore: bool = True
    ) -> Estimate:
        """Returns the best allowed option. Chance settles a tie, such as that among options that are all untried."""
        return best_of(self.rank(condition, allowed, explore=explore), rng)

    def rules(self) -> list[EffectRule]:
        """Returns every rule, the best supported first."""
        rules = [
            EffectRule(rule.category, option, rule.low[0], rule.high[0], rule.value, rule.evidence)
            for rule in self.network.rules()
            if 0 <= (option := rule.option - self._first_option) < self.options
        ]
        return sorted(rules, key=lambda rule: -rule.seconds)

    def state(self) -> State:
        merging = np.array(list(self._merging.values()), np.float64).reshape(-1, 4)
        return {"values": self.network.state(), "merging": merging}

    def restore(self, state: State) -> None:
        """Also takes the state of versions 1 and 2 of the memory file, whose rules keep their values and seconds."""
        if isinstance(state, dict) and "art" in state:
            saved_only(state, _OLD_KEYS)
            self.network.fill(rules_in(state, self.options))
            self._merging = {}
            return
        saved_only(state, ("values", "merging"))
        merging = checked_uses([Use(*row) for row in saved_array(state, "merging", (None, 4)).tolist()], self.options)
        self.network.restore(saved(state, "values"))
        self._merging = {int(use.option): use for use in merging}


def best_of(ranking: Sequence[Estimate], rng: random.Random) -> Estimate:
    """Returns the first estimate of a ranking, or by chance one that ties with it."""
    return rng.choice([estimate for estimate in ranking if estimate.score == ranking[0].score])


def checked_uses(fed: Use | list[Use] | None, options: int) -> list[Use]:
    """Returns what a feed gave as a list of uses, or raises ValueError with the cause."""
    if fed is None:
        return []
    return [
        Use(
            whole("an option", option, 0, options - 1),
            number("the condition", condition, 0, 1),
            number("the seconds of a use", seconds, 0, 1e9),
            number("the effect of a use", effect),
        )
        for option, condition, seconds, effect in (fed if isinstance(fed, list) else [fed])
    ]


def rules_in(state: State, options: int) -> list[ValueRule]:
    """Returns the rules in a saved Effectiveness. Versions 1 and 2 kept each category's sums beside the network."""
    if isinstance(state, dict) and "values" in state:
        return saved_rules(state["values"])
    art = FusionART.from_state(saved(state, "art"))
    if [channel.name for channel in art.channels] != ["option", "condition"] or art.channels[0].size > options:
        raise ValueError(f"the saved channels are not a condition and at most {options} options")
    check_one_hot(art, "option")
    seconds = saved_array(state, "evidence", (len(art),), 0, 1e18).clip(1e-6)
    rates = saved_array(state, "totals", (len(art),)) / seconds.clip(SHORTEST_SECONDS)
    chosen = art.weights("option").argmax(axis=1).tolist()
    return [
        ValueRule(j, *art.read(j)["condition"], chosen[j], rates.item(j), seconds.item(j), art.visits(j))
        for j in range(len(art))
    ]
