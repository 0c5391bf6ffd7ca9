"""This module holds the coarse categories of a value memory, from which rules with little evidence borrow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memory.art import MATCH_TOLERANCE, FusionART, check_one_hot
from memory.channels import Channel, one_hot
from memory.checks import Floats, State, number, saved, saved_array, whole
from memory.forgetting import Forgetting
from memory.values.coding import ALPHA, VALUE_CHANNEL, Indices, Options, read_values, write_values
from memory.values.contests import Contests

LEAST_BORROWED = 1e-6  # the smallest `borrow`, so that a category with no evidence still has a value
LEAST_TYPICAL = 0.01  # a proportional memory that has seen only zeros takes this for the typical value
_MOST_CATEGORIES = (
    4096  # from this many categories on, a new situation widens the nearest one instead of making another
)


class Layer(NamedTuple):
    """A `Layer` describes one kind of coarse category in a `ValueMemory`.

    The layer looks at only some of the situation's features and some of the option's traits. So one sample also teaches
    the memory about other situations and options that agree in those.

    Attributes:
        features: The positions of the features that it looks at. With none, its categories hold in any situation.
        traits: The positions of the traits that it looks at. With none, its categories hold for any option.
        vigilance: How alike the situations of one category must be in those features, from 0 to 1.
        borrow: The strength of the prior belief that a category makes no difference, in units of evidence. With a
            larger value, more evidence is needed before the category affects an estimate.
    """

    features: tuple[int, ...] = ()
    traits: tuple[int, ...] = ()
    vigilance: float = 0.7
    borrow: float = 10.0  # the evidence with which each category is held towards "makes no difference"


class CoarseNetwork:
    """A `CoarseNetwork` is a fusion ART network whose categories each belong to a layer, and compete only within it.

    A category's value is what it adds to an estimate or, in a proportional memory, the logarithm of the factor by which
    it multiplies one. Its weights are 0 for whatever its layer ignores.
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
        # The situation is complement coded before it gets here, so that a layer can set both halves of a feature to 0.
        situation = Channel(2 * features, ALPHA, name="situation", complement=False)
        tag = Channel(len(layers), ALPHA, gamma=0.0, rho=1.0, name="layer", complement=False)
        self.art = FusionART([situation, options.channel, VALUE_CHANNEL, tag], Forgetting(capacity=2**40))
        self.borrow = np.array([max(layer.borrow, LEAST_BORROWED) for layer in layers])
        self.evidence: Floats = np.zeros(0)  # by category, as of the last fit
        self._masks = np.array([[k % features in layer.features for k in range(2 * features)] for layer in layers])
        groups = [options.groups(layer.traits) for layer in layers]  # each group of options has a contest of its own
        firsts = np.cumsum([0, *(each.max() + 1 for each in groups)])
        self._contest_table = np.array(groups) + firsts[:-1, None]
        # In a reading, a category also answers for situations outside its box, by up to the greatest width of a box.
        self._least = np.array([len(layer.features) * (2 * layer.vigilance - 1) for layer in layers])
        self._index()

    def _index(self) -> None:
        """Work out the contest and the layer's settings for each category, after categories have been added."""
        layers = self.art.weights("layer").argmax(axis=1)
        entered = self._contest_table[layers, self._options.of_categories(self.art)]
        self.contests = Contests([self.art], self._contest_table, entered, self._least[layers])
        self._borrow_of = self.borrow[layers]

    def learn(self, cue: Floats, option: int) -> Indices:
        """Learn a complement-coded situation and an option in every layer, and return each layer's winning category."""
        categories, size = self.contests.winners(cue[None], [option]).ravel(), len(self.art)
        inside = np.logical_and.reduce(self.art.weights("situation") <= cue + MATCH_TOLERANCE, axis=1)
        for k, winner in enumerate(categories.tolist()):
            if winner >= 0 and inside.item(winner):  # it would not change
                continue
            layer = self.layers[k]
            inputs = [
                cue * self._masks[k],
                self._options.code(option, layer.traits),
                [0.5],
                one_hot(k, len(self.layers)),
            ]
            categories[k] = self.art.learn(inputs, rho=(layer.vigilance * (size < _MOST_CATEGORIES), 1, 0, 1))
        if len(self.art) > size:
            self.evidence = np.concatenate([self.evidence, np.zeros(len(self.art) - size)])
            self._index()
        return categories

    def fit(self, parents: Indices, evidence: Floats, means: Floats, proportional: bool) -> None:
        """Fit each layer in turn to the part of the rules' means that the other layers leave unexplained.

        This is one sweep of backfitting. `parents` has the category of each rule in each layer, with a row for each
        layer. `evidence` and `means` have an entry for each rule.
        """
        values, size, listed = read_values(self.art), len(self.art), parents.ravel()
        self.evidence = np.bincount(listed, np.concatenate([evidence] * len(parents)), size).astype(float, copy=False)
        estimates, totals = np.add.reduce(values.take(parents)), evidence * means
        # Each category's step is a quotient. A layer's turn completes the quotients of its own categories alone.
        if proportional:  # the posterior mean of a Poisson rate's factor, under a gamma prior with mean 1
            expected, borrow = evidence * np.exp(estimates), typical(evidence, means) * self._borrow_of
            numerators = np.bincount(listed, np.concatenate([totals] * len(parents)), size) + borrow
            denominators = borrow * np.exp(values)
            for own in parents:
                denominators += np.bincount(own, expected, size)
                expected *= (numerators / denominators)[own]
            values += np.log(numerators / denominators)
        else:  # ridge regression
            misses = totals - evidence * estimates
            numerators, denominators = -self._borrow_of * values, self.evidence + self._borrow_of
            for own in parents:
                numerators += np.bincount(own, misses, size)
                misses -= evidence * (numerators / denominators)[own]
            values += numerators / denominators
        write_values(self.art, values * (self.evidence > 0))

    def state(self) -> State:
        """Return a snapshot of the categories and their evidence."""
        return {"art": self.art.state(), "evidence": self.evidence.copy()}

    def load(self, state: State) -> None:
        """Fill an empty network from the saved state of one with the same layers."""
        self.art.restore(saved(state, "art"))
        check_one_hot(self.art, "layer")
        self.evidence = saved_array(state, "evidence", (len(self.art),), 0)
        self._index()


def typical(evidence: Floats, means: Floats) -> float:
    """Return the overall mean of a proportional memory's rules, which turns evidence into an expected amount."""
    return max(float(evidence.dot(means)) / max(float(np.add.reduce(evidence)), LEAST_BORROWED), LEAST_TYPICAL)
