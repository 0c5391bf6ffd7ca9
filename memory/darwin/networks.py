"""This module evaluates many neural networks at once. Each has one hidden layer, and is stored as a genome.

A genome has a row for each neuron: [promoter, bias, incoming weights..., outgoing weights...]. A neuron whose promoter
is 0 is switched off, but its weights are still inherited. Row 0 is a neuron that always gives 1, and so supplies the
outputs' bias.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

PROMOTER, BIAS, WEIGHTS = 0, 1, 2  # columns of a genome


def random_genomes(count: int, inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> Floats:
    """Return `count` random networks, whose neurons differ widely but whose outputs start near 0."""
    genomes = rng.standard_normal((count, 1 + hidden, WEIGHTS + inputs + outputs), dtype=np.float32)
    genomes[:, :, BIAS : WEIGHTS + inputs] /= inputs**0.5  # so that tanh does not saturate
    genomes[:, :, WEIGHTS + inputs :] *= 0.05
    genomes[:, :, PROMOTER] = 1
    return genomes


def predict(genomes: Floats, inputs: Floats) -> Floats:
    """Return every network's outputs for every row of inputs, indexed by network, output and sample."""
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
    """Return each network's root-mean-square error over the samples."""
    wrong = predict(genomes, inputs) - targets.T
    result: Floats = np.sqrt(np.einsum("nos,nos->n", wrong, wrong) / targets.size)
    return result


def sample_errors(genome: Floats, inputs: Floats, targets: Floats) -> Floats:
    """Return one network's root-mean-square error on each sample."""
    wrong = predict(genome[None], inputs)[0] - targets.T
    result: Floats = np.sqrt(np.einsum("os,os->s", wrong, wrong) / len(wrong))
    return result
