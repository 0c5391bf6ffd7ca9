"""This module tries a server again after longer and longer waits."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from gamebots_client import ProtocolError
from gamebots_client.link import POLL_SECONDS, Idle, do_nothing

FIRST_SECONDS = 0.5
LONGEST_SECONDS = 5.0

Result = TypeVar("Result")


class Backoff:
    """A `Backoff` gives waits with exponential back-off and jitter.

    The limit on a wait starts at `first` seconds, and doubles up to `longest`. Each wait is drawn between half the
    limit and all of it, so that bots that were dropped together do not return together. By default the draws are not
    seeded, because bots that share a seed must still come back at different moments.
    """

    def __init__(
        self, rng: random.Random | None = None, first: float = FIRST_SECONDS, longest: float = LONGEST_SECONDS
    ) -> None:
        self._rng = rng or random.Random()
        self._first, self._longest = first, longest
        self._next = first

    def draw(self) -> float:
        """Return the seconds of the next wait, and double the limit."""
        ceiling, self._next = self._next, min(2 * self._next, self._longest)
        return self._rng.uniform(ceiling / 2, ceiling)

    def reset(self) -> None:
        """Start again from the shortest wait."""
        self._next = self._first


def keep_trying(
    attempt: Callable[[], Result],
    try_again: Callable[[ProtocolError], bool],
    idle: Idle = do_nothing,
    backoff: Backoff | None = None,
) -> Result:
    """Call `attempt` until it succeeds, and return its result.

    After a `ProtocolError`, wait and try again if `try_again` returns True for it, and otherwise raise it. `idle` is
    called often during each wait.
    """
    backoff = backoff or Backoff()
    while True:
        try:
            return attempt()
        except ProtocolError as error:
            if not try_again(error):
                raise
        end = time.monotonic() + backoff.draw()
        while (left := end - time.monotonic()) > 0:
            idle()
            time.sleep(min(left, POLL_SECONDS))
