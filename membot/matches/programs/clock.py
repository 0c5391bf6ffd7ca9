"""This module has the clock by which a program's time limits are measured."""

import time
from collections.abc import Callable

_LONGEST_GAP = 0.5  # seconds; a match at the lowest speed takes a step in a little less


class AwakeClock:
    """An `AwakeClock` counts the seconds for which this process has been running. It must be read at every step.

    A long gap between two readings counts as a short one, since the process was suspended or the machine was asleep.
    """

    def __init__(self, wall: Callable[[], float] = time.monotonic) -> None:
        self._wall, self._last_read, self._seconds = wall, wall(), 0.0

    def __call__(self) -> float:
        now = self._wall()
        self._seconds += min(now - self._last_read, _LONGEST_GAP)
        self._last_read = now
        return self._seconds
