"""The sizes and thresholds of one evolving model. The paper fixes only the number of generations."""

import math
from dataclasses import dataclass
from typing import NamedTuple

MOST_GENERATIONS = 4  # section 2: more would fit the samples of the moment instead of the situation


class Label(NamedTuple):
    """Kt, Kd, Kc and Kr in L = Kt*T + Kd*D + Kc*C + Kr*R (section 3.1)."""

    time: float
    distance: float
    complexity: float
    relevance: float


FIRST_IN_FIRST_OUT = Label(1.0, 0.0, 0.0, 0.0)
GENERAL = Label(0.0, 0.9, 0.05, 0.05)
BALANCED = Label(0.1, 0.8, 0.05, 0.05)


@dataclass(frozen=True)
class Settings:
    """How a model evolves and remembers. The defaults suit values in [0, 1] with noise of about 0.01."""

    population: int = 64
    hidden: int = 8  # gene blocks, each one hidden neuron
    generations: int = MOST_GENERATIONS
    promoters: bool = True  # whether evolution may switch neurons off and on

    short_term: int = 20  # samples
    label: Label = BALANCED

    long_term: int = 8  # models; 0 does without long-term memory
    tolerance: float = 0.04  # the root-mean-square error of a good model; set it above the task's noise
    stable_for: int = 20  # good iterations in a row that make a model a candidate for long-term memory
    cross_prediction: bool = True
    recall: bool = True  # after a purge, bring back the samples of a stored model that fits again

    purge: bool = True  # the first regulation
    misses: int = 3  # this many misses among the last 2 * misses - 1 samples mean a change of context
    generalise: bool = True  # the second regulation

    def __post_init__(self) -> None:
        least = {"population": 4, "hidden": 1, "short_term": 2, "long_term": 0, "stable_for": 1, "misses": 1}
        for name, minimum in least.items():
            if getattr(self, name) < minimum:
                raise ValueError(f"{name} must be at least {minimum}, not {getattr(self, name)}")
        if not 1 <= self.generations <= MOST_GENERATIONS:
            raise ValueError(f"generations must be 1 to {MOST_GENERATIONS}, not {self.generations}")
        if not 0 < self.tolerance < math.inf:
            raise ValueError(f"tolerance must be a positive number, not {self.tolerance}")
        if not (min(self.label) >= 0 and 0 < sum(self.label) < math.inf):
            raise ValueError(f"the label's weights must be 0 or more and not all 0, not {tuple(self.label)}")
