"""Trying a server again, after longer and longer waits."""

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
    """Waits that double up to a cap. Each is drawn from the upper half, so that bots dropped together return apart.

    By default the draws are not seeded: bots that share a seed must still come back at different moments.
    """

    def __init__(
        self, rng: random.Random | None = None, first: float = FIRST_SECONDS, longest: float = LONGEST_SECONDS
    ) -> None:
        self._rng = rng or random.Random()
        self._first, self._longest = first, longest
        self._next = first

    def draw(self) -> float:
        ceiling, self._next = self._next, min(2 * self._next, self._longest)
        return self._rng.uniform(ceiling / 2, ceiling)

    def reset(self) -> None:
        self._next = self._first


def keep_trying(
    attempt: Callable[[], Result],
    try_again: Callable[[ProtocolError], bool],
    idle: Idle = do_nothing,
    backoff: Backoff | None = None,
) -> Result:
    """What `attempt` returns. After a ProtocolError it waits and tries again if `try_again` says so, or else raises."""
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
