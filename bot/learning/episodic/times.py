"""Keeps the time at which each event of episodic memory happened, so that a reason can say when."""

import math

import numpy as np

from bot.tick import Tick
from memory import EpisodicMemory
from memory.checks import Floats


class EventTimes:
    """An `EventTimes` holds the match and the game time of each event that the bot has stored in a `memory`.

    A match is one connection to a server. The times take no part in recall and are not saved, so the events of a
    loaded memory have none.
    """

    def __init__(self, memory: EpisodicMemory) -> None:
        self._memory = memory
        self._confidence = memory.confidence  # the memory replaces this object when it is restored
        self._closed: dict[int, Floats] = {}  # by episode: a row of (match, game time) for each event
        self._open: list[tuple[float, float]] = []  # the same rows for the open episode
        self._match = 0
        self._known_items: object = None  # each connection has its own, which tells the matches apart

    def note(self, tick: Tick) -> None:
        """Note that the event which the memory has just stored began at `tick`."""
        earlier = self._memory.open_length - 1
        if len(self._open) != earlier or self._confidence is not self._memory.confidence:
            self._catch_up(earlier)
        if tick.items.known is not self._known_items:
            self._match, self._known_items = self._match + 1, tick.items.known
        self._open.append((self._match, tick.time))

    def time_of(self, episode: int, event: int, now: Tick) -> tuple[int, float] | None:
        """Return how many matches before `now` an episode's event happened, and its game time; or None if unknown."""
        self._catch_up(self._memory.open_length)
        rows = self._closed.get(episode)
        if rows is None or event >= len(rows) or math.isnan(rows.item(event, 0)):
            return None
        present_match = self._match + (now.items.known is not self._known_items)
        return present_match - int(rows.item(event, 0)), rows.item(event, 1)

    def _catch_up(self, open_length: int) -> None:
        """Follow the memory if it has been restored, or has closed an episode, since the last call."""
        if self._confidence is not self._memory.confidence:
            self._confidence, self._closed, self._open = self._memory.confidence, {}, []
        if len(self._open) > open_length:
            self._closed[self._memory.episodes()[-1]], self._open = np.array(self._open), []
        self._open += [(math.nan, math.nan)] * (open_length - len(self._open))
