"""Consolidation (section III-D) plays an episode back, so that each semantic memory can learn from its events."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from memory.events import Event


class Listener(Protocol):
    """A `Listener` is anything that episodes can be played back to, such as a semantic memory."""

    def observe(self, event: Event) -> None:
        """Learn from one played-back `event`, or ignore it if it is of no interest."""

    def end_episode(self) -> None:
        """Finish the episode, whose last event has been shown."""


def reinstate(events: Iterable[Event], listeners: Sequence[Listener]) -> None:
    """Show each event in order to every listener, without ending the episode."""
    for event in events:
        for listener in listeners:
            listener.observe(event)


def consolidate(episode: Iterable[Event], listeners: Sequence[Listener]) -> None:
    """Play an episode back to some memories, and then tell them that it has ended (Wang et al. 2012, section III-D).

    Args:
        episode: The events of the episode in order, or those that have not been played back yet.
        listeners: The memories that learn from the events.
    """
    try:
        reinstate(episode, listeners)
    finally:  # even if a listener raises, no part of this episode may carry over into the next
        for listener in listeners:
            listener.end_episode()
