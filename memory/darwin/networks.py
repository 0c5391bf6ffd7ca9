"""Networks with one hidden layer, stored as gene blocks and evaluated many at a time.

A genome has one row a neuron: [promoter, bias, incoming weights..., outgoing weights...]. A neuron whose promoter is 0
is not expressed, but its weights are inherited all the same. Row 0 is the outputs' bias: a neuron that always gives 1.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

PROMOTER, BIAS, WEIGHTS = 0, 1, 2  # columns of a genome


def random_genomes(count: int, inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> Floats:
    """Networks whose neurons differ widely but whose outputs start near 0."""
    genomes = rng.standard_normal((count, 1 + hidden, WEIGHTS + inputs + outputs), dtype=np.float32)
    genomes[:, :, BIAS : WEIGHTS + inputs] /= inputs**0.5  # so that tanh does not saturate
    genomes[:, :, WEIGHTS + inputs :] *= 0.05
    genomes[:, :, PROMOTER] = 1
    return genomes


def predict(genomes: Floats, inputs: Floats) -> Floats:
    """Every network's outputs for every row of inputs, indexed [network, output, sample]."""
    count, neurons, _ = genomes.shape
    samples, width = inputs.shape
    blocks = genomes.reshape(count * neurons, -1)
    signals = np.empty((1 + width, samples), np.float32)
    signals[0], signals[1:] = 1, inputs.T
    hidden = blocks[:, BIAS : WEIGHTS + width] @ signals
    hidden = np.tanh(hidden, out=hidden).reshape(count, neurons, samples)
    hidden[:, 0] = 1
    expressed = genomes[:, :, WEIGHTS + width :] * genomes[:, :, PROMOTER, None]
    outputs: Floats = expressed.transpose(0, 2, 1) @ hidden
    return outputs


def errors(genomes: Floats, inputs: Floats, targets: Floats) -> Floats:
    """Each network's root-mean-square error over the samples."""
    wrong = predict(genomes, inputs) - targets.T
    result: Floats = np.sqrt(np.einsum("nos,nos->n", wrong, wrong) / targets.size)
    return result


def sample_errors(genome: Floats, inputs: Floats, targets: Floats) -> Floats:
    """One network's root-mean-square error on each sample."""
    wrong = predict(genome[None], inputs)[0] - targets.T
    result: Floats = np.sqrt(np.einsum("os,os->s", wrong, wrong) / len(wrong))
    return result
