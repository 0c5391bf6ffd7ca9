"""The read-out of a value memory: from the winners of both networks to an estimate, its error and its grounds."""

from typing import TYPE_CHECKING

import numpy as np

from memory.checks import Floats
from memory.values.coarse import LEAST_BORROWED, LEAST_TYPICAL, NOTHING, typical
from memory.values.coding import Indices, read_values
from memory.values.rules import Grounds, ValueRule

if TYPE_CHECKING:
    from memory.values.memory import ValueMemory


class Reading:
    """What the networks answer for some situations and options. Each array is indexed by situation, then option."""

    def __init__(self, memory: "ValueMemory", cues: Floats, options: Indices) -> None:
        self._memory, self.options = memory, options
        self._coarse, self._rules = memory.coarse.winners(cues, options), memory.winners(cues)[:, options]
        self._parts = parts = memory.coarse.values()
        self._own = own = np.concatenate([memory.evidence, NOTHING])[self._rules]
        self.values: Floats = parts[self._coarse].sum(axis=1)
        if not len(memory):
            self.values += LEAST_TYPICAL * memory.proportional
            return
        # A rule corrects the borrowed estimate by how far its own mean lies from what its coarse categories expect.
        means = read_values(memory.art)
        expected, borrow = (
            parts[memory.parents[:, self._rules]].sum(axis=0),
            max(memory.settings.borrow, LEAST_BORROWED),
        )
        if memory.proportional:
            borrow *= typical(memory.evidence, means)
            self.values = np.exp(self.values) * (own * means[self._rules] + borrow) / (own * np.exp(expected) + borrow)
        else:
            self.values += own / (own + borrow) * (means[self._rules] - expected)

    @property
    def evidence(self) -> Floats:
        """The evidence of the winning rule, or 0 where none resonates."""
        return self._own

    @property
    def errors(self) -> Floats:
        """The standard error of each value; in a proportional memory, that of its logarithm."""
        memory = self._memory
        evidence = np.concatenate([memory.coarse.evidence, NOTHING])[self._coarse[:, memory.option_layers]]
        if memory.proportional:  # the layers' posterior variances add up
            borrowed = (1 / (evidence + np.maximum(memory.coarse.borrow[memory.option_layers, None], 1))).sum(axis=1)
        else:  # the sampling variance, since the posterior's is too small to get a little-tried option tried again
            borrowed = (1 / (evidence + 1)).sum(axis=1) / max(len(memory.option_layers), 1)
        errors: Floats = memory.spread * np.sqrt(borrowed + 1 / (self._own + max(memory.settings.borrow, 1)))
        return errors

    def rule(self, column: int, row: int = 0) -> int | None:
        """Returns the category of the rule that won for the option in `column`, or None if none resonates."""
        return rule if (rule := self._rules.item(row, column)) >= 0 else None

    def grounds(self, column: int, row: int = 0) -> Grounds:
        """Returns the categories behind the value of the option in `column`. Ask before the memory learns again."""
        memory, rule = self._memory, self._rules.item(row, column)
        winners, coarse = self._coarse[row, memory.option_layers, column].tolist(), None
        if tried := [each for each in winners if each >= 0 and memory.coarse.evidence[each]]:
            best = max(tried, key=self._parts.item)
            weight, option = memory.coarse.evidence.item(best), self.options.item(column)
            coarse = ValueRule(best, *memory.coarse.span(best), option, self._parts.item(best), weight, round(weight))
        return Grounds(memory.rule(rule) if rule >= 0 else None, coarse)
