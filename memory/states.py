"""The states of a set of memories, by name: taking them, and restoring them all or none."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from memory.checks import State


class MemoryFileError(ValueError):
    """A memory file cannot be used. It has been left as it was."""


class Memory(Protocol):
    """What the store needs of a memory."""

    def state(self) -> State:
        """A snapshot made of JSON values and NumPy arrays, which later learning does not change."""

    def restore(self, state: State) -> None:
        """Become the memory that gave the snapshot, or raise ValueError and stay as it is."""


@runtime_checkable
class Preface(Protocol):
    """A memory that describes the others in its set, and so sees all the saved states before any is restored."""

    def prepare(self, states: Mapping[str, State]) -> Mapping[str, State]:
        """The states, brought up to date. Raises ValueError, with the cure, if they do not suit these memories."""


def states_of(memories: Mapping[str, Memory]) -> dict[str, State]:
    """A snapshot of each memory, by name."""
    return {name: memory.state() for name, memory in memories.items()}


def restore_all(memories: Mapping[str, Memory], states: Mapping[str, State], *, source: str = "the data") -> None:
    """Restore every memory, or none of them.

    A memory with no saved state stays as it is. A state with no memory is refused, since the next save would lose it.
    """
    for memory in memories.values():
        try:
            states = memory.prepare(states) if states and isinstance(memory, Preface) else states
        except ValueError as error:
            raise MemoryFileError(f"{source} cannot be used: {error}") from error
    if unknown := sorted(set(states) - set(memories)):
        raise MemoryFileError(
            f"{source} holds memories that are not in use here ({', '.join(unknown)}); "
            "use the settings that it was saved with, or name another file"
        )
    before = states_of(memories)
    for name, state in states.items():
        try:
            memories[name].restore(state)
        except ValueError as error:
            for each, memory in memories.items():
                memory.restore(before[each])
            raise MemoryFileError(
                f"the {name!r} memory in {source} is damaged or was saved with other settings: {error}"
            ) from error
