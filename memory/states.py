"""This module takes snapshots of a set of named memories, and restores either all of them or none."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from memory.checks import State


class MemoryFileError(ValueError):
    """A `MemoryFileError` says why a memory file cannot be used. The file has been left unchanged."""


class Memory(Protocol):
    """`Memory` is the interface that an object needs in order to be saved in a memory file."""

    def state(self) -> State:
        """Return a snapshot made of JSON values and NumPy arrays, which later learning does not change."""

    def restore(self, state: State) -> None:
        """Return to the snapshot `state`. If that is not possible, raise ValueError and stay unchanged."""


@runtime_checkable
class StatePreparer(Protocol):
    """A `StatePreparer` is a memory that checks and upgrades the saved states of its whole set, before any restore."""

    def prepare(self, states: Mapping[str, State]) -> Mapping[str, State]:
        """Return the states in the present format.

        Raise ValueError, with the cure, if they do not suit the memories.
        """


def states_of(memories: Mapping[str, Memory]) -> dict[str, State]:
    """Return a snapshot of each of the `memories`, under the same names."""
    return {name: memory.state() for name, memory in memories.items()}


def restore_all(memories: Mapping[str, Memory], states: Mapping[str, State], *, source: str = "the data") -> None:
    """Restore a set of memories from their saved states. If any cannot be restored, none is changed.

    Args:
        memories: The memories, by name. One that has no saved state stays as it is.
        states: The saved states, by name.
        source: What error messages call the origin of the states, such as a file's name.

    Raises:
        MemoryFileError: A state is damaged or was saved with other settings, or there is no memory for it, so that the
            next save would lose it.
    """
    for memory in memories.values():
        try:
            states = memory.prepare(states) if states and isinstance(memory, StatePreparer) else states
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
