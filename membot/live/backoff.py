"""How long to wait before trying a server again."""

import random
import time

from gamebots_client.link import POLL_SECONDS, Idle

FIRST_SECONDS = 0.5
LONGEST_SECONDS = 5.0


class Backoff:
    """Doubles up to a cap. Each wait is drawn from the upper half, so that bots dropped together return apart."""

    def __init__(self, rng: random.Random, first: float = FIRST_SECONDS, longest: float = LONGEST_SECONDS) -> None:
        self._rng = rng
        self._first, self._longest = first, longest
        self._next = first

    def draw(self) -> float:
        ceiling, self._next = self._next, min(2 * self._next, self._longest)
        return self._rng.uniform(ceiling / 2, ceiling)

    def reset(self) -> None:
        self._next = self._first


def wait(seconds: float, idle: Idle) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        idle()
        time.sleep(min(left, POLL_SECONDS))
