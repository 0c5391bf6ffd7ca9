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


def reinstate(events: Iterable[Event], listeners: Sequence[Listener]) -> None:
    """Puts each event in working memory, in order, and shows it to every listener."""
    for working_memory in events:
        for listener in listeners:
            listener.observe(working_memory)


def consolidate(episode: Iterable[Event], listeners: Sequence[Listener]) -> None:
    """Plays an episode, or the rest of one, back to every listener, and tells them that it has ended."""
    try:
        reinstate(episode, listeners)
    finally:  # even after a faulty feed, nothing of this episode may run on into the next
        for listener in listeners:
            listener.end_episode()
