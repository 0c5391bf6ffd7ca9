"""This module lays out the plots of a memory's page. Positions are percentages of a plot's size, from its top left."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from bot.learning.distance import weighted_quantiles
from membot.knowledge.networks import Category, Feature, Network

MOST_PANELS, MOST_BOXES = 24, 300  # beyond these numbers, only the best supported are drawn
VALUE_COLOURS = [to_hex(colormaps["viridis"](0.9 * shade / 31)) for shade in range(32)]  # from the lowest value
_SCALE_SHARES = 0.005, 0.995  # the scale spans these quantiles by evidence, so one lucky sample does not set it
_NO_VALUE = "#2563eb"
_MARGIN = 5  # percent, so that a mark at the end of an axis is visible


class Axis(NamedTuple):
    """An `Axis` runs from `low` to `high`. `ticks` holds the text of each tick mark, by its value."""

    name: str
    low: float
    high: float
    ticks: dict[float, str]

    @classmethod
    def over(cls, name: str, low: float, high: float, *, ticks: int = 4, whole: bool = False) -> "Axis":
        """Return an axis with about `ticks` marks at round values, which are whole numbers if `whole` is true."""
        high = high if high > low else low + 1
        values = map(float, MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high))
        return cls(name, low, high, {value: f"{value:zg}" for value in values if low <= value <= high})

    @classmethod
    def of(cls, feature: Feature) -> "Axis":
        """Return the axis for a feature, with its levels as the tick marks if it has any."""
        if not feature.levels:
            return cls.over(feature.name, feature.low, feature.high)
        step = 1 + (len(feature.levels) - 1) // 5
        return cls(feature.name, feature.low, feature.high, dict(list(enumerate(feature.levels))[::step]))

    def x(self, value: float) -> float:
        """Return a value's position from the left. A value far beyond the axis is put at the edge of the plot."""
        return min(max(round(_MARGIN + (100 - 2 * _MARGIN) * (value - self.low) / (self.high - self.low), 2), 0), 100)

    def y(self, value: float) -> float:
        """Return a value's position from the top."""
        return round(100 - self.x(value), 2)


class Box(NamedTuple):
    """A `Box` is a category as it is drawn in a plot, with the text that is shown when it is pointed at."""

    left: float
    top: float
    right: float
    bottom: float
    colour: str
    opacity: float
    text: str


class Boxes:
    """`Boxes` lays out a network's categories, with one panel for each option.

    The axes are two of its features or, if it has only one, that feature and the categories' values. `frame` holds the
    categories that set the scales, so that the stages of a series can be compared.
    """

    lowest: float  # the ends of the scale of values
    highest: float
    across: Axis | None  # None if the network has no feature to draw
    up: Axis | None

    def __init__(self, network: Network, frame: Sequence[Category]) -> None:
        self.network, features = network, network.features
        values = [each.value for each in frame if each.value is not None]
        weights = np.array([max(each.evidence, 1e-9) for each in frame if each.value is not None])
        ends = weighted_quantiles(np.array(values), weights, _SCALE_SHARES).tolist() if values else (0.0, 0.0)
        self.lowest, self.highest = ends
        self.clipped = min(values, default=0) < self.lowest or max(values, default=0) > self.highest
        self._most_evidence = max(each.evidence for each in frame) or 1
        self._sides = sorted(range(len(features)), key=lambda k: -(len(features[k].levels) or 1000))[:2]
        self.hidden = [feature.name for k, feature in enumerate(features) if k not in self._sides]
        axes = [Axis.of(features[k]) for k in self._sides]
        if values:
            axes.append(Axis.over(network.value, min(self.lowest, 0), self.highest))
        else:
            axes.append(Axis.over(network.evidence, 0, self._most_evidence))
        self.across, self.up = (axes[0], axes[1]) if features else (None, None)
        self.ranked = sorted(network.categories, key=lambda each: -each.evidence)
        self.options: defaultdict[str, list[Category]] = defaultdict(list)
        for category in self.ranked:
            self.options[category.option].append(category)

    def panels(self) -> dict[str, list[Box]]:
        """Return the boxes of each option, with the best supported last so that they are drawn on top."""
        totals = {option: sum(each.evidence for each in held) for option, held in self.options.items()}
        shown = sorted(totals, key=lambda option: -totals[option])[:MOST_PANELS]
        return {option: [self._box(each) for each in self.options[option][:MOST_BOXES][::-1]] for option in shown}

    def colour(self, category: Category) -> str:
        """Return the colour that stands for a category's value."""
        if category.value is None:
            return _NO_VALUE
        share = min(max((category.value - self.lowest) / (self.highest - self.lowest or 1), 0), 1)
        return VALUE_COLOURS[round(share * (len(VALUE_COLOURS) - 1))]

    def _box(self, category: Category) -> Box:
        assert self.across and self.up
        features, (_, lows, highs, value, evidence) = self.network.features, category
        ends = [(features[k].in_units(lows[k]), features[k].in_units(highs[k])) for k in self._sides]
        (left, right), (bottom, top) = [*ends, (evidence if value is None else value,) * 2][:2]
        ranges = [
            f"{each.name}: {each.words(low, high)}" for each, low, high in zip(features, lows, highs, strict=True)
        ]
        figures = [] if value is None else [f"{self.network.value}: {value:.3g}"]
        return Box(
            self.across.x(left),
            self.up.y(top),
            self.across.x(right),
            self.up.y(bottom),
            self.colour(category),
            round(0.35 + 0.65 * (max(evidence, 0) / self._most_evidence) ** 0.4, 2),
            "\n".join([*ranges, *figures, f"{self.network.evidence}: {evidence:.4g}"]),
        )
