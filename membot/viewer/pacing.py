"""This module slows a match in this process to the game's speed, and lets the viewer pause and step it."""

import math
import threading
import time

from arena.rules import GAME_SECONDS_PER_SECOND, INSTANT
from gamebots_client.link import Idle

_WAIT_SECONDS = 0.1  # between two calls of `waiting` while the match is paused
_MOST_MADE_UP = 0.1  # wall seconds; a longer delay, as at a breakpoint, is not made up for


class Pacer:
    """A `Pacer` holds a match back until its next step is due.

    The match calls `wait` before each step, and another thread may call `pause`, `play` and `step`. `tick_seconds` is
    the game time between two ticks.
    """

    def __init__(self, tick_seconds: float) -> None:
        self._tick_seconds = tick_seconds
        self._time = 0.0  # in game seconds, as is `_stops_at`
        self._stops_at = math.inf
        self._due = 0.0  # the wall time at which the next step may begin
        self._changed = threading.Event()

    @property
    def paused(self) -> bool:
        """Return whether the match is paused, or will pause at the end of a single step."""
        return self._stops_at < math.inf

    def pause(self) -> None:
        """Pause the match before its next step."""
        self._stop_at(self._time)

    def play(self) -> None:
        """Let the match go on at the game's speed."""
        self._stop_at(math.inf)

    def step(self) -> None:
        """Let the match go on for one tick, and then pause it."""
        self._stop_at((self._stops_at if self.paused else self._time) + self._tick_seconds)

    def wait(self, game_time: float, waiting: Idle) -> None:
        """Block until the match may go on from `game_time`. While it is paused, `waiting` is called often."""
        self._due += (game_time - self._time) / GAME_SECONDS_PER_SECOND
        self._due, self._time = max(self._due, time.monotonic() - _MOST_MADE_UP), game_time
        time.sleep(max(self._due - time.monotonic(), 0))
        while game_time >= self._stops_at - INSTANT:
            waiting()
            self._changed.wait(_WAIT_SECONDS)
            self._changed.clear()

    def _stop_at(self, game_time: float) -> None:
        self._stops_at = game_time
        self._changed.set()
