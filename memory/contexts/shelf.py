"""This module keeps a version of some memories for each context that another memory has told apart."""

from collections import deque
from collections.abc import Mapping

from memory.checks import State, saved, saved_list, whole
from memory.contexts.contextual import RECENT, SHELF, Change
from memory.states import Memory, restore_all, states_of


class Shelf:
    """A `Shelf` holds the states that `memories` had in earlier contexts, and restores one when its context returns."""

    def __init__(self, memories: Mapping[str, Memory]) -> None:
        self.context = 0
        self._memories = memories
        self._shelved: dict[int, dict[str, State]] = {}  # the one unused for longest comes first
        self._recent: deque[dict[str, State]] = deque(maxlen=RECENT + 1)  # as each of the latest episodes ended

    def follow(self, latest: Change | None) -> bool:
        """Take the other memory's latest change, at the end of each episode. Return whether a new context has begun.

        The old context is shelved as it was when the change happened. In a new one, the memories stay as they are.
        """
        self._recent.append(states_of(self._memories))
        if latest is None or latest.context == self.context:
            return False
        before = self._recent[max(len(self._recent) - 1 - (latest.episode - latest.since), 0)]
        self._shelved[self.context], self.context = before, latest.context
        self._recent.clear()
        states = self._shelved.pop(latest.context, None)
        self._shelved = dict(list(self._shelved.items())[-SHELF:])
        if states is not None:
            restore_all(self._memories, states)
        self._recent.append(states_of(self._memories))
        return states is None

    def state(self) -> State:
        shelved = [{"context": context, "states": states} for context, states in self._shelved.items()]
        return {"context": self.context, "shelved": shelved}

    def restore(self, state: State) -> None:
        shelved = {
            whole("a shelved context", saved(each, "context")): saved(each, "states")
            for each in saved_list(state, "shelved", SHELF)
        }
        context, present = whole("the saved context", saved(state, "context")), states_of(self._memories)
        for states in shelved.values():  # so that a damaged one is refused now, and not in play
            restore_all(self._memories, {name: saved(states, name) for name in self._memories})
            restore_all(self._memories, present)
        self.context, self._shelved = context, shelved
        self._recent.clear()
