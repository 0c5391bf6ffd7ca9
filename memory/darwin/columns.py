"""This module reads a model's saved genomes and samples, and puts their inputs and outputs in the present order."""

from typing import NamedTuple

import numpy as np

from memory.checks import State, saved_array
from memory.darwin.networks import WEIGHTS, Floats
from memory.names import Arrangement


class Columns(NamedTuple):
    """`Columns` says where each of a model's inputs and outputs is among the saved ones."""

    inputs: Arrangement
    outputs: Arrangement

    def genomes(self, state: State, key: str, shape: tuple[int, ...]) -> Floats:
        """Return the saved genomes under `key`. `shape` omits the last axis, which runs along a neuron's genes."""
        genes = Arrangement.same(WEIGHTS) + self.inputs + self.outputs
        return genes.apply(saved_array(state, key, (*shape, genes.saved), dtype=np.float32))

    def samples(self, state: State) -> tuple[Floats, Floats]:
        """Return the inputs and the targets of the saved samples."""
        inputs = saved_array(state, "inputs", (None, self.inputs.saved), dtype=np.float32)
        targets = saved_array(state, "targets", (len(inputs), self.outputs.saved), dtype=np.float32)
        return self.inputs.apply(inputs), self.outputs.apply(targets)
