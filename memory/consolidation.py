"""Consolidation (section III-D): an episode is played back, and each semantic memory takes what concerns it."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from memory.events import Event


class Listener(Protocol):
    """What an episode is played back to."""

    def observe(self, event: Event) -> None:
        """Learn from the event that working memory holds, or pass it over."""

    def end_episode(self) -> None:
        """The episode's last event has been shown."""


def consolidate(episode: Iterable[Event], listeners: Sequence[Listener]) -> None:
    """Reinstate each event in working memory, in order, and show it to every listener."""
    observers = [listener.observe for listener in listeners]
    try:
        for working_memory in episode:
            for observe in observers:
                observe(working_memory)
    finally:  # even after a faulty feed, nothing of this episode may run on into the next
        for listener in listeners:
            listener.end_episode()
