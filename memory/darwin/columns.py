"""Reads a model's saved genomes and samples, with their inputs and outputs in the present order."""

from typing import NamedTuple

import numpy as np

from memory.checks import State, saved_array
from memory.darwin.networks import WEIGHTS, Floats
from memory.names import Arrangement


class Columns(NamedTuple):
    inputs: Arrangement
    outputs: Arrangement

    def genomes(self, state: State, key: str, shape: tuple[int, ...]) -> Floats:
        """`shape` leaves out the last axis, which is that of a gene block."""
        genes = Arrangement.same(WEIGHTS) + self.inputs + self.outputs
        return genes.apply(saved_array(state, key, (*shape, genes.saved), dtype=np.float32))

    def samples(self, state: State) -> tuple[Floats, Floats]:
        """The inputs and the targets."""
        inputs = saved_array(state, "inputs", (None, self.inputs.saved), dtype=np.float32)
        targets = saved_array(state, "targets", (len(inputs), self.outputs.saved), dtype=np.float32)
        return self.inputs.apply(inputs), self.outputs.apply(targets)
