"""This module holds the settings of one evolving model. The paper fixes only the number of generations."""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

MOST_GENERATIONS = 4  # section 2: more would fit the samples of the moment instead of the situation
LARGEST = {"population": 4096, "hidden": 256, "misses": 1000}


class Label(NamedTuple):
    """A `Label` holds the four weights that decide which samples short-term memory keeps.

    Each sample is scored by L = Kt*T + Kd*D + Kc*C + Kr*R (Bellas, Becerra and Duro, section 3.1). When the memory is
    full, the sample with the lowest score is dropped.

    Attributes:
        time: Kt, the weight of how recent the sample is.
        distance: Kd, the weight of its distance from the nearest other sample.
        complexity: Kc, the weight of the present model's error on it.
        relevance: Kr, the weight of the model's error on it when it arrived.
    """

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
    """These settings say how a `Model` evolves and remembers.

    The defaults suit values from 0 to 1 with noise of 0.01.
    """

    population: Annotated[int, "This many networks evolve together."] = 64
    hidden: Annotated[int, "Each network has this many hidden neurons."] = 8
    generations: Annotated[int, "Evolution runs this many generations after each sample, from 1 to 4."] = (
        MOST_GENERATIONS
    )
    promoters: Annotated[bool, "With `true`, evolution may switch neurons off and on."] = True

    short_term: Annotated[int, "Short-term memory holds this many samples."] = 20
    label: Annotated[
        Weights, "These weights of time, distance, complexity and relevance decide which samples are kept."
    ] = BALANCED

    long_term: Annotated[int, "Long-term memory holds this many models. With 0, there is no long-term memory."] = 8
    tolerance: Annotated[
        float, "A model is accurate if its root-mean-square error is below this. Set it above the task's noise."
    ] = 0.04
    stable_for: Annotated[
        int, "A model is offered to long-term memory after it has been accurate for this many samples in a row."
    ] = 20
    cross_prediction: Annotated[
        bool, "With `true`, only the best is kept of the stored models that predict each other's samples."
    ] = True
    recall: Annotated[
        bool, "With `true`, a stored model that fits again after a purge brings its samples back to short-term memory."
    ] = True

    purge: Annotated[bool, "With `true`, a detected change drops the older samples from short-term memory."] = True
    misses: Annotated[
        int, "A change is detected when this many of the last `2 * misses - 1` samples are badly predicted."
    ] = 3
    generalise: Annotated[
        bool, "With `true`, short-term memory keeps more varied samples when many new models are being stored."
    ] = True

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
