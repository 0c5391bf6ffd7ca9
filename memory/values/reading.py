"""This module turns the winning categories of a value memory into estimates, their errors and their grounds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from memory.checks import Floats
from memory.values.coarse import LEAST_BORROWED, LEAST_TYPICAL, Layer, typical
from memory.values.coding import Indices, values_of, weight_of
from memory.values.rules import Grounds, ValueRule, box_of

if TYPE_CHECKING:
    from memory.values.memory import ValueMemory

# These end the arrays of all categories, so that the category -1, which stands for none, counts for nothing.
_NO_EVIDENCE, _NO_VALUE = np.zeros(1), np.array([weight_of(0)])


def error_terms(layers: Sequence[Layer], borrow: float, proportional: bool) -> tuple[Floats, Floats]:
    """Return the share and the prior evidence of each layer, and then of the rules, as two column vectors.

    The variance of an estimate is in proportion to the sum, over its winners, of share / (evidence + prior). A layer
    that holds for any option has no share, since it does not tell the options apart.
    """
    shares = [float(bool(layer.traits)) for layer in layers]
    if proportional:  # the layers' posterior variances add up
        priors = [max(layer.borrow, 1.0) for layer in layers]
    else:  # the mean sampling variance, since the posterior's is too small to get a little-tried option tried again
        shares, priors = [share / max(sum(shares), 1) for share in shares], [1.0] * len(layers)
    return np.array([*shares, 1.0])[:, None], np.array([*priors, max(borrow, 1.0)])[:, None]


class Reading:
    """A `Reading` is the answer of a `ValueMemory` for some situations and options.

    `ValueMemory.read` and `ValueMemory.read_many` make one. Each of its arrays has a row for each situation and a
    column for each option that was asked for. Use it before the memory learns again.

    Args:
        memory: The memory that is read.
        winners: The winning categories by situation, layer and option, or -1 for none. The rules are the last layer,
            and their numbers follow those of the coarse categories.
        terms: The share and the prior evidence of each layer in the standard errors.

    Attributes:
        options: The options that were asked for, in the order of the columns.
        values: The estimated value of each option in each situation.
    """

    def __init__(
        self, memory: "ValueMemory", winners: Indices, options: Indices | Sequence[int], terms: tuple[Floats, Floats]
    ) -> None:
        self._memory, self._winners, self._error_terms, self.options = memory, winners, terms, options
        coarse, own = memory.coarse.art.first_weights("value"), memory.evidence
        self._first_rule = len(coarse)
        self._parts = parts = values_of(np.concatenate([coarse, memory.art.first_weights("value"), _NO_VALUE]))
        # A rule corrects the borrowed estimate by how far its own mean lies from what its coarse categories expect.
        # That correction takes the mean's place among the parts, so that an estimate is the sum of its winners' parts.
        rules = slice(len(coarse), -1)
        means, expected = parts[rules], np.add.reduce(parts.take(memory.parents))
        borrow = max(memory.settings.borrow, LEAST_BORROWED)
        if not memory.proportional:
            parts[rules] = own / (own + borrow) * (means - expected)
            self.values: Floats = np.add.reduce(parts.take(winners), axis=1)
        elif len(own):
            borrow *= typical(own, means)
            parts[rules] = np.log((own * means + borrow) / (own * np.exp(expected) + borrow))
            self.values = np.exp(np.add.reduce(parts.take(winners), axis=1))
        else:
            self.values = np.full((len(winners), len(options)), LEAST_TYPICAL)

    def _evidence(self) -> Floats:
        """Return the evidence of every winner, by situation, layer and option."""
        memory = self._memory
        return np.concatenate([memory.coarse.evidence, memory.evidence, _NO_EVIDENCE]).take(self._winners)

    @property
    def evidence(self) -> Floats:
        """Return the evidence of the winning rule for each situation and option, or 0 where no rule resonates."""
        return self._evidence()[:, -1]

    @property
    def errors(self) -> Floats:
        """Return the standard error of each value. In a proportional memory, it is that of the value's logarithm."""
        shares, priors = self._error_terms
        errors: Floats = self._memory.spread * np.sqrt(np.add.reduce(shares / (self._evidence() + priors), axis=1))
        return errors

    def rule(self, column: int, row: int = 0) -> int | None:
        """Return the number of the rule that won for the option in `column` and the situation in `row`, or None."""
        return winner - self._first_rule if (winner := self._winners.item(row, -1, column)) >= 0 else None

    def grounds(self, column: int, row: int = 0) -> Grounds:
        """Return the categories behind the value of the option in `column`, for the situation in `row`."""
        memory, rule, coarse = self._memory, self.rule(column, row), None
        winners = zip(self._winners[row, :-1, column].tolist(), memory.layers, strict=True)
        evidence = memory.coarse.evidence.item
        if tried := [each for each, layer in winners if layer.traits and each >= 0 and evidence(each)]:
            best = max(tried, key=self._parts.item)
            box, option, value = box_of(memory.coarse.art, best), int(self.options[column]), self._parts.item(best)
            coarse = ValueRule(best, *box, option, value, evidence(best), round(evidence(best)))
        return Grounds(None if rule is None else memory.rule(rule), coarse)
