"""Short-term memory (section 3.1) holds the few samples on which the models evolve."""

import numpy as np
from numpy.typing import NDArray

from memory.checks import State, saved_array
from memory.darwin.columns import Columns
from memory.darwin.networks import Floats, sample_errors
from memory.darwin.settings import Label


class ShortTermMemory:
    """A `ShortTermMemory` keeps samples in order of arrival. When full, it drops the one with the lowest label."""

    def __init__(self, inputs: int, outputs: int, capacity: int) -> None:
        self.capacity = capacity
        self.inputs: Floats = np.empty((0, inputs), np.float32)
        self.targets: Floats = np.empty((0, outputs), np.float32)
        self.ages: Floats = np.empty(0, np.float32)  # in iterations
        self.surprises: Floats = np.empty(0, np.float32)  # the model's error on each sample when it arrived

    def __len__(self) -> int:
        return len(self.ages)

    @property
    def full(self) -> bool:
        """Return whether the memory holds as many samples as it can."""
        return len(self) >= self.capacity

    def add(self, inputs: Floats, target: Floats, surprise: float, model: Floats, label: Label) -> None:
        """Store a sample, on which `model`, the best genome, had the error `surprise`."""
        self.inputs = np.concatenate([self.inputs, inputs[None]])
        self.targets = np.concatenate([self.targets, target[None]])
        self.ages = np.concatenate([self.ages + 1, [0]], dtype=np.float32)
        self.surprises = np.concatenate([self.surprises, [surprise]], dtype=np.float32)
        if len(self) > self.capacity:
            self._keep(np.arange(len(self)) != self.labels(model, label)[:-1].argmin())

    def purge(self, keep: int) -> None:
        """Drop all but the samples of the last `keep` iterations."""
        self._keep(self.ages < keep)

    def refill(self, inputs: Floats, targets: Floats) -> None:
        """Fill the free places with samples from the past, which count as the oldest."""
        count = min(self.capacity - len(self), len(inputs))
        self.inputs = np.concatenate([inputs[:count], self.inputs])
        self.targets = np.concatenate([targets[:count], self.targets])
        self.ages = np.concatenate([np.full(count, self.capacity, np.float32), self.ages])
        self.surprises = np.concatenate([np.zeros(count, np.float32), self.surprises])

    def labels(self, model: Floats, label: Label) -> Floats:
        """Return L = Kt*T + Kd*D + Kc*C + Kr*R for each sample, with each term scaled from 0 to 1 across the memory."""
        labels = label.time * _scaled(-self.ages)
        if label.relevance:
            labels += label.relevance * _scaled(self.surprises)
        if label.distance:
            # The distance is between inputs only. Counting the targets too would favour noisy outliers, and samples
            # that a change has made out of date.
            labels += label.distance * _scaled(distances_to_nearest(self.inputs))
        if label.complexity:
            labels += label.complexity * _scaled(sample_errors(model, self.inputs, self.targets))
        return labels

    def _keep(self, kept: NDArray[np.bool_]) -> None:
        self.inputs, self.targets = self.inputs.compress(kept, axis=0), self.targets.compress(kept, axis=0)
        self.ages, self.surprises = self.ages[kept], self.surprises[kept]

    def state(self) -> State:
        """Return a snapshot of the samples."""
        return {name: getattr(self, name).copy() for name in ("inputs", "targets", "ages", "surprises")}

    def restore(self, state: State, columns: Columns) -> None:
        """Replace the samples by saved ones, or raise ValueError and stay unchanged."""
        inputs, targets = columns.samples(state)
        if len(inputs) > self.capacity:
            raise ValueError(f"the saved short-term memory holds {len(inputs)} samples, more than {self.capacity}")
        ages, surprises = (
            saved_array(state, key, (len(inputs),), 0, dtype=np.float32) for key in ("ages", "surprises")
        )
        self.inputs, self.targets, self.ages, self.surprises = inputs, targets, ages, surprises


def distances_to_nearest(samples: Floats) -> Floats:
    """Return the Euclidean distance from each row to the nearest other row."""
    points = samples.astype(np.float64)
    lengths = np.einsum("si,si->s", points, points)
    squares = lengths[:, None] - 2 * points @ points.T + lengths
    np.fill_diagonal(squares, np.inf)
    distances: Floats = np.sqrt(squares.min(axis=1).clip(0)).astype(np.float32)
    return distances


def _scaled(values: Floats) -> Floats:
    above_least = values - values.min()
    scaled: Floats = above_least / max(float(above_least.max()), 1e-6)
    return scaled
