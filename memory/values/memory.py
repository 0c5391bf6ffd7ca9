"""A fusion ART memory of what each option is worth in each situation."""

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
_SPREAD_SAMPLES = 500  # the spread is a running mean over about this many
_PROPORTIONAL_SPREAD = 1.1  # the standard deviation of one unit of evidence, as a share of its mean
_SWEEPS_TO_FILL = 20
_STATE_KEYS = ("rules", "traits", "evidence", "layers", "coarse", "parents", "variance", "samples")


@dataclass(frozen=True)
class ValueSettings:
    """The settings of a ValueMemory."""

    vigilance: Annotated[float, "How alike the situations of one rule must be, from 0 to 1."] = 0.85
    coarse_vigilance: Annotated[float, "The same for a coarse category, in the features that it looks at."] = 0.7
    borrow: Annotated[float, "The evidence that a rule's borrowed estimate counts as, against its own."] = 5.0
    rate: Annotated[float, "The minimum learning rate: the share of a rule's evidence lost at each sample."] = 0.0
    forgetting: Forgetting = Forgetting(capacity=2048)  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        for name in "vigilance", "coarse_vigilance", "rate":
            number(name, getattr(self, name), 0, 1)
        number("borrow", self.borrow, 0, 1e9)


class ValueMemory:
    """Learns the value of each option in a situation of `features` raw numbers from 0 to 1.

    The network `art` has the channels situation, option and value, and each of its categories is a rule. A sample goes
    to a rule by eq. 1-4, and moves that rule's value as a running mean. The network `coarse.art` has wider categories,
    in `layers`, which are fitted to the rules. To read a value, the situation is presented to both networks: the
    winning coarse categories give an estimate, and the winning rule corrects it as far as its evidence allows.

    `options` is a number of options, or the sizes of their traits, as in (weapons, fire modes). By default there are
    coarse layers for the option alone, and for each feature with and without it. A `proportional` memory is for rates
    and amounts, which cannot be negative: its layers multiply where they would otherwise add.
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
        self.rule_options: Indices = np.zeros(0, np.intp)  # an index of the option channel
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
        """The standard deviation of a sample about its estimate; in a proportional memory, as a share of it."""
        return _PROPORTIONAL_SPREAD if self.proportional else math.sqrt(self._variance)

    def checked(self, situation: Vector) -> list[float]:
        """Returns the situation as a list of floats, or raises ValueError with the cause."""
        return self._fields.code(0, situation)[: self.features]

    def learn(self, situation: Vector, option: int, value: float, weight: float = 1.0, *, fit: bool = True) -> int:
        """Learns that an option had a value in a situation, and returns the rule that took the sample.

        `weight` is the sample's evidence, such as the seconds over which it was measured. With `fit` off, the coarse
        categories stay as they are until the next call of `fit()`.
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
        """Shows the centre of a rule's box to the coarse network, whose winners become its parents."""
        box = self.art.columns("situation")[0][:, rule].tolist()
        centre = [(low + 1 - rest) / 2 for low, rest in zip(box[: self.features], box[self.features :], strict=True)]
        cue = np.array(centre + [1 - each for each in centre])
        self.parents[:, rule] = self.coarse.learn(cue, self.rule_options.item(rule))

    def _note_spread(self, rule: int, value: float, weight: float) -> None:
        if not self.proportional:
            self._samples += 1
            weights = self.coarse.art.first_weights("value")[self.parents[:, rule]]
            miss = value - sum(map(value_of, weights.tolist()))
            self._variance += (weight * miss**2 - self._variance) / min(self._samples, _SPREAD_SAMPLES)

    def revise(self, rules: Indices, amounts: Floats, weights: Floats | None = None) -> None:
        """Corrects earlier samples: adds `amounts` (value times weight) and `weights` to these rules' sums.

        A rule may be listed more than once. To take a sample back, give the negatives of its amount and its weight.
        """
        totals = self.evidence * read_values(self.art) + np.bincount(rules, amounts, len(self))
        if weights is not None:
            self.evidence = self.evidence + np.bincount(rules, weights, len(self))
            self.evidence[self.evidence < 1e-9] = 0.0
        means = np.divide(totals, self.evidence, out=np.zeros(len(self)), where=self.evidence > 0)
        write_values(self.art, means.clip(0 if self.proportional else -LARGEST_VALUE, LARGEST_VALUE))

    def weaken(self, shares: float | NDArray[Any]) -> None:
        """Leaves each rule with this share of its evidence. With none left, it counts for nothing until it learns."""
        self.evidence = self.evidence * shares

    def fit(self, sweeps: int = 1) -> None:
        """Brings the coarse categories' values nearer to what the rules say. Each sweep starts from the last."""
        for _ in range(sweeps if len(self) else 0):
            self.coarse.fit(self.parents, self.evidence, read_values(self.art), self.proportional)

    def read(self, situation: Vector, options: Iterable[int] | None = None) -> Reading:
        """Reads some options (all by default, and always in ascending order) in one situation. Never learns."""
        cue = np.array([self._fields.code(0, situation)])
        return self._read(cue, subset("option", options, self.options.count))

    def read_many(self, situations: Floats, options: Indices | Sequence[int]) -> Reading:
        """Reads these options in many situations, one a row, which are not checked. Never learns."""
        return self._read(np.concatenate([situations, 1 - situations], axis=1), options)

    def _read(self, cues: Floats, options: Indices | Sequence[int]) -> Reading:
        return Reading(self, self._contests.winners(cues, options), options, self._error_terms)

    def values(self, situation: Vector) -> list[float]:
        """Returns the estimated value of every option in a situation."""
        values: list[float] = self.read(situation).values[0].tolist()
        return values

    def _value(self, rule: int) -> float:
        return value_of(self.art.first_weights("value").item(rule))

    def rule(self, category: int) -> ValueRule:
        """Returns one category of `art` as a rule."""
        low, high = box_of(self.art, category)
        option, evidence = self.rule_options.item(category), self.evidence.item(category)
        value = round(self._value(category), 12)  # less the rounding error of its coding
        return ValueRule(category, low, high, option, value, evidence, self.art.visits(category))

    def rules(self) -> list[ValueRule]:
        """Returns every rule that has evidence, in the order of their categories."""
        return [self.rule(category) for category in self.evidence.nonzero()[0].tolist()]

    def fill(self, rules: Sequence[ValueRule], spread: float = 0.0) -> None:
        """Replaces all that it holds by these rules, numbered in their order, and fits coarse categories to them."""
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
        """Takes a saved state. If that has other layers, the coarse categories are formed anew from its rules."""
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
    """Returns two layers for each list of features: one that holds for any option, and one for each option."""
    traits, layers = tuple(traits), []
    for features in kinds:
        layers += [Layer(tuple(features), (), settings.coarse_vigilance, settings.borrow)] * bool(features)
        layers.append(Layer(tuple(features), traits, settings.coarse_vigilance, settings.borrow))
    return layers
