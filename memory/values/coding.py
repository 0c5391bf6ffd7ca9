"""This module codes a value memory's options and values as the inputs of its channels."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from memory.art import FusionART
from memory.channels import Channel
from memory.checks import Floats, count

Indices = NDArray[np.intp]

ALPHA = 0.001
"""This choice parameter (eq. 1) is so small that a category which contains a cue beats one that is only near it."""
VALUE_CHANNEL = Channel(1, beta=0.0, gamma=0.0, rho=0.0, name="value")
"""Eq. 4 can only lower a weight, so this channel takes no part in it, and is written by the delta rule instead."""


def weight_of(value: float) -> float:
    """Return the weight from 0 to 1 that stands for a value of any size. A value of 0 is a weight of 0.5."""
    return 0.5 + math.atan(value) / math.pi


def value_of(weight: float) -> float:
    """Return the value that a weight stands for. This is the inverse of `weight_of`."""
    return math.tan(math.pi * (weight - 0.5))


def values_of(weights: Floats) -> Floats:
    """Return the values that an array of weights stands for, as `value_of` does for one."""
    values: Floats = np.tan(np.pi * (weights - 0.5))
    return values


def read_values(art: FusionART) -> Floats:
    """Return the value of every category, which is the activity readout of its value channel."""
    return values_of(art.first_weights("value"))


def write_values(art: FusionART, values: Floats) -> None:
    """Overwrite the value of every category."""
    weights = 0.5 + np.arctan(values) / np.pi
    art.write_all("value", np.array([weights, 1 - weights]).T)


class Options:
    """`Options` numbers a memory's options from 0. Each option is one combination of some traits.

    With traits of sizes (3, 2), option 5 has the traits (2, 1). The option channel holds a one-hot code of each trait.
    """

    def __init__(self, sizes: int | Sequence[int]) -> None:
        listed = sizes if isinstance(sizes, Sequence) else [sizes]
        self.sizes = tuple(count("the number of options", size) for size in listed)
        self.count = math.prod(self.sizes)
        self._traits = np.array(np.unravel_index(np.arange(self.count), self.sizes))  # by trait and option
        self._starts = [0, *accumulate(self.sizes)]
        strides = [math.prod(self.sizes[trait + 1 :]) for trait in range(len(self.sizes))]
        self._places = np.concatenate([np.arange(size) * step for size, step in zip(self.sizes, strides, strict=True)])
        self.channel = Channel(sum(self.sizes), ALPHA, gamma=0.0, rho=1.0, name="option", complement=False)

    def code(self, option: int, traits: Sequence[int] | None = None) -> list[float]:
        """Return the option channel's input for an option. If `traits` is given, the code of any other trait is 0."""
        code = [0.0] * self.channel.size
        for trait in range(len(self.sizes)) if traits is None else traits:
            code[self._starts[trait] + self._traits.item(trait, option)] = 1.0
        return code

    def of_categories(self, art: FusionART) -> Indices:
        """Return the option of each category in a network. A trait that a category leaves blank counts as 0."""
        options: Indices = np.rint(art.weights("option") @ self._places).astype(np.intp)
        if len(options) and options.max() >= self.count:
            raise ValueError("a saved category holds no valid option")
        return options

    def groups(self, traits: Sequence[int]) -> Indices:
        """Return the group of each option, numbered from 0. Options that agree in these traits share a group."""
        groups = np.zeros(self.count, np.intp)
        for trait in traits:
            groups = groups * self.sizes[trait] + self._traits[trait]
        return groups
