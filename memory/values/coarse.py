"""The coarse categories of a value memory, from which its rules borrow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART, Span, check_one_hot
from memory.channels import Channel, one_hot
from memory.checks import Floats, State, number, saved, saved_array, whole
from memory.forgetting import Forgetting
from memory.values.coding import ALPHA, VALUE_CHANNEL, Indices, Options, read_values, write_values

LEAST_BORROWED = 1e-6  # so that a category with no evidence has a value
LEAST_TYPICAL = 0.01  # a proportional memory that has seen only zeros takes this for the typical value
NOTHING = np.zeros(1)  # appended to an array by category, so that the category -1 reads as 0
_ROOM = 4096  # from this many categories on, a new situation widens the nearest one


class Layer(NamedTuple):
    """One kind of coarse category, which looks at only some of the situation's features and the option's traits.

    With no features a category holds in any situation, and with no traits it holds for any option.
    """

    features: tuple[int, ...] = ()
    traits: tuple[int, ...] = ()
    vigilance: float = 0.7
    borrow: float = 10.0  # the evidence with which each category is held towards "makes no difference"


class CoarseNetwork:
    """A fusion ART network whose categories each belong to a layer, and compete only within it.

    A category's value is what it adds to an estimate or, in a proportional memory, the logarithm of the factor by
    which it multiplies one. Its weights are 0 for whatever its layer ignores.
    """

    def __init__(self, features: int, options: Options, layers: Sequence[Layer]) -> None:
        for layer in layers:
            for feature in layer.features:
                whole("a layer's feature", feature, 0, features - 1)
            for trait in layer.traits:
                whole("a layer's trait", trait, 0, len(options.sizes) - 1)
            number("a layer's vigilance", layer.vigilance, 0, 1)
            number("a layer's borrow", layer.borrow, 0)
        self.layers, self._features, self._options = tuple(layers), features, options
        situation = Channel(2 * features, ALPHA, name="situation", complement=False)  # coded here, to leave blanks
        tag = Channel(len(layers), ALPHA, gamma=0.0, rho=1.0, name="layer", complement=False)
        self.art = FusionART([situation, options.channel, VALUE_CHANNEL, tag], Forgetting(capacity=2**40))
        self.borrow = np.array([max(layer.borrow, LEAST_BORROWED) for layer in layers])
        self.evidence: Floats = np.zeros(0)  # by category, as of the last fit
        self._masks = np.array([[k % features in layer.features for k in range(2 * features)] for layer in layers])
        # A contest is one layer's competition for one group of options.
        groups = [options.groups(layer.traits) for layer in layers]
        firsts = np.cumsum([0, *(each.max() + 1 for each in groups)])
        self._contests, self._contest_count = np.array(groups) + firsts[:-1, None], int(firsts[-1])
        # In reading, a category also answers for as far beyond its box as a box may be wide.
        self._least = np.array([len(layer.features) * (2 * layer.vigilance - 1) for layer in layers])
        self._index()

    def _index(self) -> None:
        layers = self.art.weights("layer").argmax(axis=1)
        self._contest_of = self._contests[layers, self._options.of_categories(self.art)]
        self._least_of = self._least[layers]

    def winners(self, cues: Floats, options: Indices) -> Indices:
        """Returns the winning categories by cue, layer and option, with -1 where none resonates."""
        winners = self.art.winners("situation", cues, self._least_of, self._contest_of, self._contest_count)
        return winners[:, self._contests[:, options]]

    def values(self) -> Floats:
        """Returns each category's value, followed by a 0 for the category -1."""
        return np.concatenate([read_values(self.art), NOTHING])

    def learn(self, cue: Floats, option: int) -> Indices:
        """Learns a complement-coded situation and an option in every layer, and returns the categories that took it."""
        categories, size = self.winners(cue[None], np.array([option]))[0, :, 0], len(self.art)
        inside = np.append((self.art.weights("situation") <= cue + MATCH_TOLERANCE).all(axis=1), False)
        for k in (~inside[categories]).nonzero()[0].tolist():  # a winner that contains the cue would not change
            layer = self.layers[k]
            inputs = [
                cue * self._masks[k],
                self._options.code(option, layer.traits),
                [0.5],
                one_hot(k, len(self.layers)),
            ]
            categories[k] = self.art.learn(inputs, rho=(layer.vigilance * (size < _ROOM), 1, 0, 1))
        if len(self.art) > size:
            self.evidence = np.append(self.evidence, np.zeros(len(self.art) - size))
            self._index()
        return categories

    def fit(self, parents: Indices, evidence: Floats, means: Floats, proportional: bool) -> None:
        """Fits each layer in turn to what the others leave unexplained of the rules' means: one sweep of backfitting.

        `parents` has the category of each rule in each layer, by layer and rule.
        """
        values, size = read_values(self.art), len(self.art)
        self.evidence = np.bincount(parents.ravel(), np.concatenate([evidence] * len(parents)), size).astype(float)
        estimates, totals = values[parents].sum(axis=0), evidence * means
        if proportional:  # the posterior mean of a Poisson rate's factor, under a gamma prior with mean 1
            expected, unit = evidence * np.exp(estimates), typical(evidence, means)
            observed = np.bincount(parents.ravel(), np.concatenate([totals] * len(parents)), size)
            for own, borrow in zip(parents, unit * self.borrow, strict=True):
                factors = (observed + borrow)[own] / (
                    np.bincount(own, expected, size)[own] + borrow * np.exp(values[own])
                )
                values[own] += np.log(factors)
                expected *= factors
        else:  # ridge regression
            misses = totals - evidence * estimates
            for own, borrow in zip(parents, self.borrow, strict=True):
                changes = ((np.bincount(own, misses, size) - borrow * values) / (self.evidence + borrow))[own]
                values[own] += changes
                misses -= evidence * changes
        write_values(self.art, values * (self.evidence > 0))

    def span(self, category: int) -> Span:
        """Returns a category's box, which runs from 0 to 1 in each feature that its layer ignores."""
        weights = self.art.weights("situation")[category]
        low, high = weights[: self._features], 1 - weights[self._features :]
        return Span(tuple(low.tolist()), tuple(np.maximum(low, high).tolist()))

    def state(self) -> State:
        return {"art": self.art.state(), "evidence": self.evidence.copy()}

    def load(self, state: State) -> None:
        """Fills an empty network from the state of one with the same layers."""
        self.art.restore(saved(state, "art"))
        check_one_hot(self.art, "layer")
        self.evidence = saved_array(state, "evidence", (len(self.art),), 0)
        self._index()


def typical(evidence: Floats, means: Floats) -> float:
    """Returns the overall mean of a proportional memory, which turns evidence into an expected amount."""
    return max(float(evidence @ means) / max(float(evidence.sum()), LEAST_BORROWED), LEAST_TYPICAL)
