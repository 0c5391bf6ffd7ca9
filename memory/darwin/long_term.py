"""Long-term memory: models that held for a while, each with the samples it held for (section 3.2)."""

from dataclasses import dataclass

import numpy as np

from memory.checks import State
from memory.darwin.columns import Columns
from memory.darwin.networks import Floats, errors
from memory.darwin.short_term import distances_to_nearest


@dataclass
class Entry:
    """A model and its context: what short-term memory held when the model entered."""

    genome: Floats
    inputs: Floats
    targets: Floats

    def error_on(self, other: "Entry") -> float:
        return float(errors(self.genome[None], other.inputs, other.targets)[0])

    def covers(self, inputs: Floats) -> bool:
        """Whether these inputs lie as near to the context's samples as those lie to each other."""
        return bool(np.linalg.norm(self.inputs - inputs, axis=1).min() <= distances_to_nearest(self.inputs).mean())

    @classmethod
    def from_state(cls, state: State, neurons: int, columns: Columns) -> "Entry":
        """The entry whose fields were saved."""
        entry = cls(columns.genomes(state, "genome", (neurons,)), *columns.samples(state))
        if not len(entry.inputs):
            raise ValueError("a saved model has no context")
        return entry


class LongTermMemory:
    """Entries in order of last use. Past its capacity it forgets the one unused for longest."""

    def __init__(self, capacity: int, same_within: float, cross_prediction: bool = True) -> None:
        self.capacity = capacity
        self.same_within = same_within
        self.cross_prediction = cross_prediction
        self.entries: list[Entry] = []

    def __len__(self) -> int:
        return len(self.entries)

    def offer(self, candidate: Entry) -> bool:
        """Consider a stable model. Return whether it models something that no stored model does."""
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
        """The stored model that predicts these samples best, if it predicts them well."""
        if not self.entries:
            return None
        error = errors(np.array([entry.genome for entry in self.entries]), inputs, targets)
        return self.entries[error.argmin()] if error.min() < self.same_within else None
