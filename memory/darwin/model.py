"""This module has one evolving model with its short-term and long-term memories, and their interplay (section 3.3)."""

import json
from collections import deque
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike

from memory.checks import State, number, saved, saved_array, saved_list
from memory.darwin import networks
from memory.darwin.columns import Columns
from memory.darwin.evolution import evolve
from memory.darwin.long_term import Entry, LongTermMemory
from memory.darwin.networks import Floats
from memory.darwin.settings import GENERAL, Label, Settings
from memory.darwin.short_term import ShortTermMemory
from memory.names import Elements, Names

MISS = 3.0  # a new sample is a miss if its error is more than this many tolerances
SAME = 2.0  # a model that predicts another's context within this many tolerances models the same thing
TOO_MANY_NEW_MODELS = 2  # this many new long-term models within one context are too many
CHANGES_KEPT = 100


class Model:
    """A `Model` learns a function by neuroevolution, notices when it changes, and recalls it if it returns.

    It is one model of the Multilevel Darwinist Brain (Bellas, Becerra and Duro, section 3). A population of small
    neural networks evolves to fit the samples in short-term memory, and the best of them makes the predictions. A
    network that stays accurate is stored in long-term memory, from where it rejoins the population.

    If the inputs or outputs are given as names, a saved state is restored by name. One that was added since the save
    has weights of 0, and is 0 in the saved samples.

    Args:
        inputs: The number or the names of the inputs.
        outputs: The number or the names of the outputs.
        settings: The sizes and thresholds of evolution and of the two memories.
        seed: The seed of the random numbers that evolution uses.

    Attributes:
        inputs: The number of inputs.
        outputs: The number of outputs.
        population: The genomes of the networks, best first.
        short_term: The samples on which the networks evolve.
        long_term: The stored models, each with the samples that it fitted.
        label: The present weights that decide which samples short-term memory keeps.
        iterations: The number of samples learned.
        error: The root-mean-square error of the best network on short-term memory.
        changes: The iterations at which the latest 100 changes were detected.
    """

    def __init__(self, inputs: Elements, outputs: Elements, settings: Settings | None = None, seed: int = 0) -> None:
        self._names = Names("inputs", inputs), Names("outputs", outputs)
        self.inputs, self.outputs = inputs, outputs = self._names[0].size, self._names[1].size
        self.settings = settings = settings or Settings()
        self._rng = np.random.default_rng(seed)
        self.population = networks.random_genomes(settings.population, inputs, settings.hidden, outputs, self._rng)
        self.short_term = ShortTermMemory(inputs, outputs, settings.short_term)
        self.long_term = LongTermMemory(settings.long_term, SAME * settings.tolerance, settings.cross_prediction)
        self.label = Label(*settings.label)
        self.iterations = 0
        self.error = 0.0
        self.changes: deque[int] = deque(maxlen=CHANGES_KEPT)
        self._good_for = 0
        self._trusted: Entry | None = None  # the last model that stayed accurate, whose failure shows a change
        self._missed: deque[bool] = deque(maxlen=2 * settings.misses - 1)
        self._new_models = 0  # the models new to long-term memory since the last change

    def __len__(self) -> int:
        """Return the number of samples in short-term memory."""
        return len(self.short_term)

    def predict(self, inputs: ArrayLike) -> Floats:
        """Return the best network's outputs for `inputs`, which is one vector or rows of them. This never learns."""
        rows = checked("inputs", inputs, self.inputs, rows=True)
        outputs: Floats = networks.predict(self.population[:1], rows.reshape(-1, self.inputs))[0].T
        return outputs if rows.ndim == 2 else outputs.reshape(-1)

    def learn(self, inputs: ArrayLike, target: ArrayLike) -> None:
        """Learn from one sample: test the best network on it, store it, and evolve the population.

        Args:
            inputs: The sample's input vector.
            target: The output vector that is right for it.
        """
        sample, wanted = checked("inputs", inputs, self.inputs), checked("target", target, self.outputs)
        self.iterations += 1
        surprise = float(networks.errors(self.population[:1], sample[None], wanted[None])[0])
        self.short_term.add(sample, wanted, surprise, self.population[0], self.label)
        self._watch_for_change(sample, wanted)
        if self.settings.recall and not self.short_term.full:
            self._recall()
        seeds = np.array([entry.genome for entry in self.long_term.entries], np.float32)
        self.population, self.error = evolve(
            self.population,
            seeds.reshape(-1, *self.population.shape[1:]),
            self.short_term.inputs,
            self.short_term.targets,
            self.settings,
            self._rng,
        )
        self._keep_if_stable()

    def _watch_for_change(self, sample: Floats, wanted: Floats) -> None:
        """Detect a change when the trusted model fails repeatedly, and purge the old samples.

        This is the first of the two regulations in section 3.3.
        """
        if self._trusted is None:
            return
        # The evolving model cannot be the test, because it adapts to each new sample and so would hide the change.
        error = float(networks.errors(self._trusted.genome[None], sample[None], wanted[None])[0])
        # An error far from the trusted model's samples shows only that it never learned that region.
        self._missed.append(error > MISS * self.settings.tolerance and self._trusted.covers(sample))
        if sum(self._missed) < self.settings.misses:
            return
        if self.settings.purge:
            self.short_term.purge(keep=len(self._missed) - self._missed.index(True))
        self.changes.append(self.iterations)
        self._missed.clear()
        self._trusted, self._good_for, self._new_models = None, 0, 0

    def _recall(self) -> None:
        """Refill short-term memory with the samples of a stored model that fits again. This is not in the paper.

        Without it, that model would soon evolve away from what it knew, on the few samples that a purge leaves.
        """
        if entry := self.long_term.recognise(self.short_term.inputs, self.short_term.targets):
            self.short_term.refill(entry.inputs, entry.targets)
            self._trusted = entry  # so that a mistaken recall is purged in its turn

    def _keep_if_stable(self) -> None:
        good = self.short_term.full and self.error < self.settings.tolerance
        self._good_for = self._good_for + 1 if good else 0
        current = Entry(self.population[0].copy(), self.short_term.inputs, self.short_term.targets)
        if 2 * self._good_for >= self.settings.stable_for and not any(self._missed):
            self._trusted = current
        if self._good_for < self.settings.stable_for or not self.settings.long_term:
            return
        self._good_for = 0
        if self.long_term.offer(current):
            self._new_models += 1
            if self.settings.generalise and self._new_models >= TOO_MANY_NEW_MODELS:
                # This is the second regulation of section 3.3. One situation is giving many models, so the samples are
                # too narrow, and the label moves towards keeping varied ones.
                self.label = Label(*((now + general) / 2 for now, general in zip(self.label, GENERAL, strict=True)))

    def state(self) -> State:
        """Return a snapshot of the population and both memories, which later learning does not change."""
        return {
            "inputs": self._names[0].state(),
            "outputs": self._names[1].state(),
            "population": self.population.copy(),
            "short_term": self.short_term.state(),
            "long_term": [asdict(entry) for entry in self.long_term.entries],
            "trusted": [] if self._trusted is None else [asdict(self._trusted)],
            "label": np.array(self.label, np.float64),
            "error": self.error,
            "counts": np.array([self.iterations, self._good_for, self._new_models], np.int64),
            "changes": np.array(self.changes, np.int64),
            "missed": np.array(self._missed, np.bool_),
            "rng": json.dumps(self._rng.bit_generator.state),  # as text: it holds 128-bit integers
        }

    def restore(self, state: State) -> None:
        """Replace all that the model has learned by a saved `state`, or raise ValueError and stay unchanged."""
        saved(state, "population")
        columns = Columns(*(names.arrangement(state.get(names.what)) for names in self._names))
        population = columns.genomes(state, "population", self.population.shape[:2])
        shapes = population.shape[1], columns
        entries = [
            Entry.from_state(entry, *shapes) for entry in saved_list(state, "long_term", self.settings.long_term)
        ]
        trusted = [Entry.from_state(entry, *shapes) for entry in saved_list(state, "trusted", 1)]
        label = Label(*saved_array(state, "label", (len(self.label),), 0).tolist())
        error = number("the saved error", saved(state, "error"), 0)
        counts = saved_array(state, "counts", (3,), 0, dtype=np.int64).tolist()
        changes = saved_array(state, "changes", (None,), 0, dtype=np.int64).tolist()
        missed = saved_array(state, "missed", (None,), dtype=np.bool_).tolist()
        rng = _saved_generator(state)
        self.short_term.restore(saved(state, "short_term"), columns)
        self.population, self.long_term.entries, self.label, self.error = population, entries, label, error
        self.iterations, self._good_for, self._new_models = counts
        self.changes, self._missed = deque(changes, self.changes.maxlen), deque(missed, self._missed.maxlen)
        self._trusted, self._rng = next(iter(trusted), None), rng


def _saved_generator(state: State) -> np.random.Generator:
    rng = np.random.default_rng(0)
    try:
        rng.bit_generator.state = json.loads(saved(state, "rng"))
    except (TypeError, KeyError, OverflowError, ValueError) as error:
        raise ValueError(f"the saved random generator cannot be read: {error}") from error
    return rng


def checked(name: str, values: ArrayLike, width: int, rows: bool = False) -> Floats:
    """Return `values` as an array, checking that it is a finite vector of this width or, with `rows`, rows of them."""
    array = np.array(values, np.float32, ndmin=1)
    if array.shape[-1] != width or array.ndim > 1 + rows:
        raise ValueError(f"{name} must have {width} values{' a row' if rows else ''}, not shape {array.shape}")
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise ValueError(f"{name} must be finite numbers, not NaN or infinity")
    return array
