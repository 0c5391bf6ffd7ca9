"""The sizes and thresholds of one evolving model. The paper fixes only the number of generations."""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

MOST_GENERATIONS = 4  # section 2: more would fit the samples of the moment instead of the situation
LARGEST = {"population": 4096, "hidden": 256, "misses": 1000}


class Label(NamedTuple):
    """Kt, Kd, Kc and Kr in L = Kt*T + Kd*D + Kc*C + Kr*R (section 3.1)."""

    time: float
    distance: float
    complexity: float
    relevance: float


FIRST_IN_FIRST_OUT = Label(1.0, 0.0, 0.0, 0.0)
GENERAL = Label(0.0, 0.9, 0.05, 0.05)
BALANCED = Label(0.1, 0.8, 0.05, 0.05)
Weights = tuple[float, float, float, float]  # a Label, or its four numbers


@dataclass(frozen=True)
class Settings:
    """How a model evolves and remembers. The defaults suit values in [0, 1] with noise of about 0.01."""

    population: Annotated[int, "The networks that evolve together."] = 64
    hidden: Annotated[int, "The gene blocks of a network, each one hidden neuron."] = 8
    generations: Annotated[int, "Of evolution after each sample, from 1 to 4."] = MOST_GENERATIONS
    promoters: Annotated[bool, "Whether evolution may switch neurons off and on."] = True

    short_term: Annotated[int, "The samples that short-term memory holds."] = 20
    label: Annotated[Weights, "What keeps a sample there: time, distance, complexity and relevance."] = BALANCED

    long_term: Annotated[int, "The models that long-term memory holds; 0 does without it."] = 8
    tolerance: Annotated[float, "The root-mean-square error of a good model. Set it above the task's noise."] = 0.04
    stable_for: Annotated[int, "Good iterations in a row that make a model a candidate for long-term memory."] = 20
    cross_prediction: Annotated[bool, "Whether only the best of the stored models of one thing is kept."] = True
    recall: Annotated[bool, "Whether a stored model that fits again after a purge brings its samples back."] = True

    purge: Annotated[bool, "Whether a change empties short-term memory (the first regulation)."] = True
    misses: Annotated[int, "So many misses among the last 2 * misses - 1 samples mean a change."] = 3
    generalise: Annotated[bool, "Whether many new models make the label more general (the second regulation)."] = True

    def __post_init__(self) -> None:
        least = {"population": 4, "hidden": 1, "short_term": 2, "long_term": 0, "stable_for": 1, "misses": 1}
        for name, minimum in least.items():
            if getattr(self, name) < minimum:
                raise ValueError(f"{name} must be at least {minimum}, not {getattr(self, name)}")
        for name, maximum in LARGEST.items():
            if getattr(self, name) > maximum:
                raise ValueError(f"{name} must be at most {maximum}, not {getattr(self, name)}")
        if not 1 <= self.generations <= MOST_GENERATIONS:
            raise ValueError(f"generations must be 1 to {MOST_GENERATIONS}, not {self.generations}")
        if not 0 < self.tolerance < math.inf:
            raise ValueError(f"tolerance must be a positive number, not {self.tolerance}")
        if not (min(self.label) >= 0 and 0 < sum(self.label) < math.inf):
            raise ValueError(f"the label's weights must be 0 or more and not all 0, not {tuple(self.label)}")
