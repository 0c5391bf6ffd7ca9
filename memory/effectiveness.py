"""This module implements a semantic memory of how well each option works under a continuous condition.

An example is the damage per second that each weapon does at each distance.
"""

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

SHORTEST_SECONDS = 0.05  # a shorter sample counts as this long, since dividing by less would give a wild rate
_OLD_KEYS = ("art", "evidence", "totals")


class Use(NamedTuple):
    """A `Use` records that an option was used for some time under a condition, and what effect it had.

    Attributes:
        option: The number of the option.
        condition: The condition, such as a distance, scaled to the range from 0 to 1.
        seconds: How long the option was used. It is 0 for an effect that comes after the use has ended.
        effect: The total effect, such as the damage done. It is 0 for a miss.
    """

    option: float
    condition: float
    seconds: float
    effect: float


class Estimate(NamedTuple):
    """An `Estimate` is what an `Effectiveness` expects of one option under one condition.

    Attributes:
        option: The number of the option.
        value: The expected effect per second.
        seconds: The seconds of use behind the rule that won, or 0 if no rule resonated.
        score: The number by which the option is ranked. It is the value, plus the exploration bonus when exploring.
    """

    option: int
    value: float
    seconds: float
    score: float


class EffectRule(NamedTuple):
    """An `EffectRule` is one rule of an `Effectiveness`, in the form of the paper's Table II.

    It reads: IF the condition lies from `low` to `high` THEN `option` has `value`.

    Attributes:
        category: The number of the rule's category in the network.
        option: The number of the option.
        low: The lowest condition that the rule covers, from 0 to 1.
        high: The highest condition that the rule covers, from 0 to 1.
        value: The mean effect per second of the rule's own samples.
        seconds: The seconds of use behind the rule.
    """

    category: int
    option: int
    low: float
    high: float
    value: float
    seconds: float


@dataclass(frozen=True)
class EffectivenessSettings(ValueSettings):
    """`EffectivenessSettings` holds the settings of an `Effectiveness`, whose evidence is counted in seconds of use."""

    vigilance: Annotated[float, "This sets how alike the conditions (distances) of one rule must be, from 0 to 1."] = (
        0.9
    )
    borrow: Annotated[float, "The coarse categories' estimate counts as this many seconds against a rule's own."] = 1.0
    bonus: Annotated[float, "The exploration bonus raises each value by this many standard errors."] = 1.5
    sample_seconds: Annotated[float, "The uses of one option are merged into samples of about this many seconds."] = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        number("bonus", self.bonus, 0, 100)
        number("sample_seconds", self.sample_seconds, 0)


class Effectiveness:
    """An `Effectiveness` learns each option's effect per second, misses included, under each condition.

    It learns from the events of episodes. An option's uses are merged into one sample until they have lasted for
    `sample_seconds`. The sample is learned when the option's next use begins, or when the episode ends. `len(memory)`
    counts the rules.

    Args:
        options: The number of options, or the number of values of each of their traits.
        feed: A function that is given an event, and returns the `Use` in it, a list of them, or None.
        settings: The settings of the value memory, the exploration bonus and the length of a sample.
        layers: The kinds of coarse category, as for a `ValueMemory`. The only feature is the condition.
        proportional: Whether the layers' effects multiply instead of adding. No effect may then be negative.

    Attributes:
        network: The `ValueMemory` that holds the rules.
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
        """Return the number that option 0 has in the network."""
        return 0

    def __len__(self) -> int:
        return len(self.network)

    def observe(self, event: Event) -> None:
        """Learn from `event`, which is the next event of the open episode."""
        for use in checked_uses(self._feed(event), self.options):
            self._merge(use)

    def _merge(self, use: Use) -> None:
        """Add a use to its option's open sample. If that is long enough already, learn it and begin another."""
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
        """End the open episode, and learn the uses that were still being merged."""
        uses, self._merging = self._merging.values(), {}
        for use in uses:
            self._learn(use)
        self.network.fit(bool(uses))

    def add(self, use: Use) -> int:
        """Learn one `use` at once, without an episode, and return the number of the rule that took it."""
        rule = self._learn(*checked_uses(use, self.options))
        self.network.fit()
        return rule

    def _learn(self, use: Use) -> int:
        option, seconds = self._first_option + int(use.option), max(use.seconds, SHORTEST_SECONDS)
        rate = min(max(use.effect / seconds, -LARGEST_VALUE), LARGEST_VALUE)
        return self.network.learn([use.condition], option, rate, seconds, fit=False)

    def read(self, conditions: Sequence[float] | Floats, options: Sequence[int]) -> Reading:
        """Return the estimates for some options under many conditions. This never learns, and checks no input.

        Args:
            conditions: The conditions, each from 0 to 1. Each gets a row in the reading.
            options: The numbers of the options. Each gets a column in the reading.
        """
        first = self._first_option
        return self.network.read_many(np.array(conditions)[:, None], [first + option for option in options])

    def scores(self, reading: Reading, explore: bool) -> Floats:
        """Return the values of a `reading`, each raised by its exploration bonus if `explore` is true."""
        if not explore:
            return reading.values
        bonuses = self.settings.bonus * reading.errors
        return reading.values * np.exp(bonuses) if self.network.proportional else reading.values + bonuses

    def rank(self, condition: float, allowed: Iterable[int] | None = None, *, explore: bool = False) -> list[Estimate]:
        """Return an estimate for each allowed option, with the highest score first. This never learns.

        Args:
            condition: The condition, from 0 to 1.
            allowed: The numbers of the options to rank, by default all.
            explore: Whether the scores include the exploration bonus, which favours options that are little tried.
        """
        options = subset("option", allowed, self.options)
        reading = self.read([number("the condition", condition, 0, 1)], options)
        columns = (each[0].tolist() for each in (reading.values, reading.evidence, self.scores(reading, explore)))
        return sorted(map(Estimate, options, *columns), key=lambda estimate: -estimate.score)

    def choose(
        self, condition: float, rng: random.Random, allowed: Iterable[int] | None = None, *, explore: bool = True
    ) -> Estimate:
        """Return the estimate of the allowed option with the highest score.

        Args:
            condition: The condition, from 0 to 1.
            rng: The random generator that settles a tie, such as one among options that are all untried.
            allowed: The numbers of the options to choose from, by default all.
            explore: Whether the scores include the exploration bonus, which favours options that are little tried.
        """
        return best_of(self.rank(condition, allowed, explore=explore), rng)

    def rules(self) -> list[EffectRule]:
        """Return every rule, starting with those that have the most seconds of use."""
        rules = [
            EffectRule(rule.category, option, rule.low[0], rule.high[0], rule.value, rule.evidence)
            for rule in self.network.rules()
            if 0 <= (option := rule.option - self._first_option) < self.options
        ]
        return sorted(rules, key=lambda rule: -rule.seconds)

    def state(self) -> State:
        """Return a snapshot of the memory, which includes the uses that are still being merged."""
        merging = np.array(list(self._merging.values()), np.float64).reshape(-1, 4)
        return {"values": self.network.state(), "merging": merging}

    def restore(self, state: State) -> None:
        """Replace what the memory holds by a `state` that `state()` returned.

        A state from version 1 or 2 of the memory file is accepted too. Its rules keep their values and seconds.

        Raises:
            ValueError: The state is damaged, or has other options. The memory is then unchanged.
        """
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
    """Return the first estimate of a ranking, or by chance one that ties with it."""
    return rng.choice([estimate for estimate in ranking if estimate.score == ranking[0].score])


def checked_uses(fed: Use | list[Use] | None, options: int) -> list[Use]:
    """Return what a feed gave as a list of uses, or raise a ValueError that says what is wrong with one."""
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
    """Return the rules in the saved state of an `Effectiveness`, of any version.

    Versions 1 and 2 of the memory file kept each category's sums beside the network.
    """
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
