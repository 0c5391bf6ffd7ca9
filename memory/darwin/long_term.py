"""Long-term memory (section 3.2) keeps the models that were accurate for a while, with the samples that they fitted."""

from dataclasses import dataclass

import numpy as np

from memory.checks import State
from memory.darwin.columns import Columns
from memory.darwin.networks import Floats, errors
from memory.darwin.short_term import distances_to_nearest


@dataclass
class Entry:
    """An `Entry` is a stored model with its context, which is the samples that short-term memory held at the time."""

    genome: Floats
    inputs: Floats
    targets: Floats

    def error_on(self, other: "Entry") -> float:
        """Return this model's root-mean-square error on the context of another entry."""
        return float(errors(self.genome[None], other.inputs, other.targets)[0])

    def covers(self, inputs: Floats) -> bool:
        """Return whether these inputs are as near to a sample of the context as its samples are to each other."""
        return bool(np.linalg.norm(self.inputs - inputs, axis=1).min() <= distances_to_nearest(self.inputs).mean())

    @classmethod
    def from_state(cls, state: State, neurons: int, columns: Columns) -> "Entry":
        """Return the entry that a saved state holds."""
        entry = cls(columns.genomes(state, "genome", (neurons,)), *columns.samples(state))
        if not len(entry.inputs):
            raise ValueError("a saved model has no context")
        return entry


class LongTermMemory:
    """A `LongTermMemory` keeps entries in order of last use. When full, it forgets the least recently used."""

    def __init__(self, capacity: int, same_within: float, cross_prediction: bool = True) -> None:
        self.capacity = capacity
        self.same_within = same_within
        self.cross_prediction = cross_prediction
        self.entries: list[Entry] = []

    def __len__(self) -> int:
        return len(self.entries)

    def offer(self, candidate: Entry) -> bool:
        """Store a stable model, unless a similar one is better. Return whether it is unlike every stored model."""
        rivals = self.entries if self.cross_prediction else []
        alike = [
            entry for entry in rivals if min(entry.error_on(candidate), candidate.error_on(entry)) < self.same_within
        ]
        # Of the models of one phenomenon, keep the one that does best on all their contexts.
        group = [candidate, *alike]
        best = min(group, key=lambda model: sum(model.error_on(context) ** 2 for context in group))
        outdone = [entry for entry in alike if entry is best or best.error_on(entry) < self.same_within]
        self.entries = [entry for entry in self.entries if not any(entry is other for other in outdone)]
        self.entries = [*self.entries, best][-self.capacity :]
        return not alike

    def recognise(self, inputs: Floats, targets: Floats) -> Entry | None:
        """Return the stored model that predicts these samples best, or None if none predicts them well."""
        if not self.entries:
            return None
        error = errors(np.array([entry.genome for entry in self.entries]), inputs, targets)
        return self.entries[error.argmin()] if error.min() < self.same_within else None
