"""This module implements the value memory, which learns by fusion ART what each option is worth in each situation."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from memory.art import FusionART
from memory.channels import Channel, Fields, Vector
from memory.checks import Floats, State, count, number, saved, saved_array, saved_only, saved_same, subset, whole
from memory.forgetting import Forgetting
from memory.values.coarse import CoarseNetwork, Layer
from memory.values.coding import ALPHA, VALUE_CHANNEL, Indices, Options, read_values, value_of, weight_of, write_values
from memory.values.contests import Contests
from memory.values.reading import Reading, error_terms
from memory.values.rules import ValueRule, box_of, load_rules, saved_rules

LARGEST_VALUE = 1e9  # a weight holds a value of this size to seven figures
_SPREAD_SAMPLES = 500  # the spread is a running mean over about this many samples
_PROPORTIONAL_SPREAD = 1.1  # the standard deviation of one unit of evidence, as a share of its mean
_SWEEPS_TO_FILL = 20
_STATE_KEYS = ("rules", "traits", "evidence", "layers", "coarse", "parents", "variance", "samples")


@dataclass(frozen=True)
class ValueSettings:
    """`ValueSettings` holds the settings of a `ValueMemory`.

    Attributes:
        forgetting: The greatest number of rules, and how fast the confidence in an unused rule decays.
    """

    vigilance: Annotated[float, "This sets how alike the situations of one rule must be, from 0 to 1."] = 0.85
    coarse_vigilance: Annotated[
        float, "This sets how alike the situations of one coarse category must be, from 0 to 1."
    ] = 0.7
    borrow: Annotated[float, "The coarse categories' estimate counts as this much evidence against a rule's own."] = 5.0
    rate: Annotated[
        float, "This is the minimum learning rate. A rule loses this share of its evidence at each sample."
    ] = 0.0
    forgetting: Forgetting = Forgetting(capacity=2048)  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        for name in "vigilance", "coarse_vigilance", "rate":
            number(name, getattr(self, name), 0, 1)
        number("borrow", self.borrow, 0, 1e9)


class ValueMemory:
    """A `ValueMemory` learns the value of each option in each situation, and forms its own ranges of the features.

    It has two fusion ART networks. The network `art` has the channels situation, option and value, and each of its
    categories is a rule. A sample goes to a rule by eq. 1-4, and that rule's value is the running mean of its samples.
    The network `coarse.art` has wider categories, which are arranged in layers and fitted to the rules.

    To read a value, the situation is presented to both networks. The winning coarse categories give an estimate, and
    the winning rule corrects it as far as its evidence allows. `len(memory)` counts the rules.

    Args:
        features: The number of features in a situation, each of which is from 0 to 1.
        options: The number of options, or the number of values of each of their traits, as in (weapons, fire modes).
        settings: The vigilances, the strength of borrowing and the capacity.
        layers: The kinds of coarse category. By default there is a layer for the option alone, and there are two for
            each feature: one with the option and one without. A layer for the overall mean is always added.
        proportional: Whether the values are rates or amounts, which cannot be negative. The layers' effects then
            multiply where they would otherwise add.
    """

    def __init__(
        self,
        features: int,
        options: int | Sequence[int],
        settings: ValueSettings | None = None,
        layers: Sequence[Layer] | None = None,
        *,
        proportional: bool = False,
    ) -> None:
        self.features, self.options = count("the number of features", features), Options(options)
        self.settings, self.proportional = settings or ValueSettings(), proportional
        if layers is None:
            kinds = [(), *((feature,) for feature in range(features))]
            layers = layers_for(kinds, range(len(self.options.sizes)), self.settings)
        self.layers = (Layer(borrow=0.01), *layers)  # the first holds the overall mean
        self._error_terms = error_terms(self.layers, self.settings.borrow, proportional)
        self._situation = Channel(features, ALPHA, rho=self.settings.vigilance, name="situation")
        self._fields = Fields([self._situation])
        self._clear()

    def _clear(self) -> None:
        self.art = FusionART([self._situation, self.options.channel, VALUE_CHANNEL], self.settings.forgetting)
        self.coarse = CoarseNetwork(self.features, self.options, self.layers)
        self.evidence: Floats = np.zeros(0)  # by rule
        self.parents: Indices = np.zeros((len(self.layers), 0), np.intp)  # each rule's coarse categories, by layer
        self.rule_options: Indices = np.zeros(0, np.intp)  # each rule's option, as its channel has it
        self._variance, self._samples = 0.0, 0
        self._index()

    def _index(self) -> None:
        """Arrange the contests of both networks, in which the rules are one more layer after the coarse ones."""
        coarse, least = self.coarse.contests, np.full(len(self), self.features * self.settings.vigilance)
        first = coarse.table.max() + 1
        self._contests = Contests(
            [self.coarse.art, self.art],
            np.concatenate([coarse.table, first + np.arange(self.options.count)[None]]),
            np.concatenate([coarse.entered, first + self.rule_options]),
            np.concatenate([coarse.least, least]),
        )

    def __len__(self) -> int:
        return len(self.art)

    @property
    def spread(self) -> float:
        """Return the standard deviation of a sample about its estimate; in a proportional memory, as a share of it."""
        return _PROPORTIONAL_SPREAD if self.proportional else math.sqrt(self._variance)

    def checked(self, situation: Vector) -> list[float]:
        """Return `situation` as a list of floats, or raise a ValueError that says what is wrong with it."""
        return self._fields.code(0, situation)[: self.features]

    def learn(self, situation: Vector, option: int, value: float, weight: float = 1.0, *, fit: bool = True) -> int:
        """Learn that an option had a value in a situation, and return the number of the rule that took the sample.

        Args:
            situation: The value of each feature, from 0 to 1.
            option: The number of the option.
            value: The value that was observed. In a proportional memory it must not be negative.
            weight: The sample's evidence, such as the seconds over which it was measured.
            fit: Whether to fit the coarse categories' values now. If not, they stay as they are until `fit()` is
                called.

        Raises:
            ValueError: An argument is out of range. The memory then learns nothing.
        """
        option, weight = whole("an option", option, 0, self.options.count - 1), number("a weight", weight, 1e-9, 1e12)
        value = number("a value", value, 0 if self.proportional else -LARGEST_VALUE, LARGEST_VALUE)
        art, changes, coarse_size = self.art, self.art.changes, len(self.coarse.art)
        rule = art.learn([situation, self.options.code(option), [weight_of(value)]], reward=value * weight)
        if rule == len(self.evidence):
            self.evidence, self.rule_options = np.append(self.evidence, 0.0), np.append(self.rule_options, option)
            self.parents = np.append(self.parents, np.zeros((len(self.layers), 1), np.intp), axis=1)
        if is_new := art.visits(rule) == 1:
            self.evidence[rule], self.rule_options[rule] = 0.0, option
        if art.changes != changes:  # its box is new or has grown
            self._place(rule)
            if is_new or len(self.coarse.art) > coarse_size:
                self._index()
        self._note_spread(rule, value, weight)
        self.evidence[rule] = evidence = (1 - self.settings.rate) * self.evidence.item(rule) + weight
        mean = self._value(rule)
        art.write(rule, "value", [weight_of(mean + weight / evidence * (value - mean))])  # eq. 7
        if fit:
            self.fit()
        return rule

    def _place(self, rule: int) -> None:
        """Teach the coarse network the centre of a rule's box. The winners there become the rule's parents."""
        box = self.art.columns("situation")[0][:, rule].tolist()
        centre = [(low + 1 - rest) / 2 for low, rest in zip(box[: self.features], box[self.features :], strict=True)]
        cue = np.array(centre + [1 - each for each in centre])
        self.parents[:, rule] = self.coarse.learn(cue, self.rule_options.item(rule))

    def _note_spread(self, rule: int, value: float, weight: float) -> None:
        """Update the running variance of the samples about the estimates of the coarse categories."""
        if not self.proportional:
            self._samples += 1
            weights = self.coarse.art.first_weights("value")[self.parents[:, rule]]
            miss = value - sum(map(value_of, weights.tolist()))
            self._variance += (weight * miss**2 - self._variance) / min(self._samples, _SPREAD_SAMPLES)

    def revise(self, rules: Indices, amounts: Floats, weights: Floats | None = None) -> None:
        """Correct earlier samples, by adding to the sums that some rules hold.

        To take a sample back, give the negatives of its amount and its weight.

        Args:
            rules: The numbers of the rules. A rule may be listed more than once.
            amounts: What to add to each rule's sum of values times weights.
            weights: What to add to each rule's evidence. By default the evidence stays the same.
        """
        totals = self.evidence * read_values(self.art) + np.bincount(rules, amounts, len(self))
        if weights is not None:
            self.evidence = self.evidence + np.bincount(rules, weights, len(self))
            self.evidence[self.evidence < 1e-9] = 0.0
        means = np.divide(totals, self.evidence, out=np.zeros(len(self)), where=self.evidence > 0)
        write_values(self.art, means.clip(0 if self.proportional else -LARGEST_VALUE, LARGEST_VALUE))

    def weaken(self, shares: float | NDArray[Any]) -> None:
        """Multiply the rules' evidence by `shares`, which is one number from 0 to 1, or one for each rule.

        A rule that has no evidence left counts for nothing until it learns again.
        """
        self.evidence = self.evidence * shares

    def fit(self, sweeps: int = 1) -> None:
        """Bring the coarse categories' values nearer to what the rules say, by `sweeps` sweeps of backfitting.

        Each sweep starts from the result of the last.
        """
        for _ in range(sweeps if len(self) else 0):
            self.coarse.fit(self.parents, self.evidence, read_values(self.art), self.proportional)

    def read(self, situation: Vector, options: Iterable[int] | None = None) -> Reading:
        """Return the estimates for some options in one situation, with their errors and grounds. This never learns.

        Args:
            situation: The value of each feature, from 0 to 1.
            options: The numbers of the options, by default all. The reading has them in ascending order.
        """
        cue = np.array([self._fields.code(0, situation)])
        return self._read(cue, subset("option", options, self.options.count))

    def read_many(self, situations: Floats, options: Indices | Sequence[int]) -> Reading:
        """Return the estimates for some options in many situations at once. This never learns, and checks no input.

        Args:
            situations: An array with a row of features for each situation.
            options: The numbers of the options, in the order in which the reading is to have them.
        """
        return self._read(np.concatenate([situations, 1 - situations], axis=1), options)

    def _read(self, cues: Floats, options: Indices | Sequence[int]) -> Reading:
        return Reading(self, self._contests.winners(cues, options), options, self._error_terms)

    def values(self, situation: Vector) -> list[float]:
        """Return the estimated value of every option in `situation`, which has one number for each feature."""
        values: list[float] = self.read(situation).values[0].tolist()
        return values

    def _value(self, rule: int) -> float:
        return value_of(self.art.first_weights("value").item(rule))

    def rule(self, category: int) -> ValueRule:
        """Return the rule that has the number `category` in the network `art`."""
        low, high = box_of(self.art, category)
        option, evidence = self.rule_options.item(category), self.evidence.item(category)
        value = round(self._value(category), 12)  # less the rounding error of its coding
        return ValueRule(category, low, high, option, value, evidence, self.art.visits(category))

    def rules(self) -> list[ValueRule]:
        """Return every rule that has evidence, in the order of their numbers."""
        return [self.rule(category) for category in self.evidence.nonzero()[0].tolist()]

    def fill(self, rules: Sequence[ValueRule], spread: float = 0.0) -> None:
        """Replace all that the memory holds by some rules, and fit new coarse categories to them.

        Args:
            rules: The rules, which are numbered anew in this order.
            spread: The standard deviation of a sample about its estimate, or 0 if that is unknown.
        """
        size, lowest = len(rules), 0 if self.proportional else -LARGEST_VALUE
        art = FusionART(self.art.channels, self.settings.forgetting)
        load_rules(
            art, self.options, [each._replace(value=min(max(each.value, lowest), LARGEST_VALUE)) for each in rules]
        )
        self._clear()
        self.art, self.rule_options = art, self.options.of_categories(art)
        self.evidence = np.array([rule.evidence for rule in rules], float)
        self.parents = np.zeros((len(self.layers), size), np.intp)
        self._variance, self._samples = spread**2, bool(spread) * sum(rule.visits for rule in rules)
        for category in range(size):
            self._place(category)
        self._index()
        self.fit(_SWEEPS_TO_FILL)

    def _layout(self) -> str:
        return "; ".join(f"{list(each.features)} {list(each.traits)} {each.vigilance:g}" for each in self.layers)

    def state(self) -> State:
        """Return a snapshot of the memory, which later learning does not change."""
        return {
            "rules": self.art.state(),
            "traits": list(self.options.sizes),
            "evidence": self.evidence.copy(),
            "layers": self._layout(),
            "coarse": self.coarse.state(),
            "parents": self.parents.astype(np.int64),
            "variance": self._variance,
            "samples": self._samples,
        }

    def restore(self, state: State) -> None:
        """Replace what the memory holds by a `state` that `state()` returned.

        If that was saved with other layers, the coarse categories are formed anew from its rules.

        Raises:
            ValueError: The state is damaged, or has other features or options. The memory is then unchanged.
        """
        saved_only(state, _STATE_KEYS)
        art = FusionART(self.art.channels, self.settings.forgetting)
        art.restore(saved(state, "rules"))
        options, evidence = self.options.of_categories(art), saved_array(state, "evidence", (len(art),), 0, 1e18)
        if self.proportional and (read_values(art) < 0).any():
            raise ValueError("a saved rule has a negative value")
        variance = number("the saved variance", saved(state, "variance"), 0)
        samples = whole("the saved number of samples", saved(state, "samples"))
        saved_same(state, "traits", list(self.options.sizes))
        if not isinstance(layout := saved(state, "layers"), str):
            raise ValueError("the saved layers are damaged")
        if layout != self._layout():
            self.fill(saved_rules(state), math.sqrt(variance))
            return
        coarse = CoarseNetwork(self.features, self.options, self.layers)
        coarse.load(saved(state, "coarse"))
        parents = saved_array(state, "parents", (len(self.layers), len(art)), 0, len(coarse.art) - 1, np.int64)
        self.art, self.coarse, self.evidence, self.rule_options = art, coarse, evidence, options
        self.parents, self._variance, self._samples = parents.astype(np.intp), variance, samples
        self._index()


def layers_for(kinds: Iterable[Sequence[int]], traits: Iterable[int], settings: ValueSettings) -> list[Layer]:
    """Return two layers for each list of features: one that holds for any option, and one that looks at `traits`.

    An empty list gets only the second, since the first would be the overall mean.
    """
    traits, layers = tuple(traits), []
    for features in kinds:
        layers += [Layer(tuple(features), (), settings.coarse_vigilance, settings.borrow)] * bool(features)
        layers.append(Layer(tuple(features), traits, settings.coarse_vigilance, settings.borrow))
    return layers
