"""To be deleted once its callers use `retrying`."""

import time

from gamebots_client.link import POLL_SECONDS, Idle
from membot.live.retrying import Backoff

__all__ = ["Backoff", "wait"]


def wait(seconds: float, idle: Idle) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        idle()
        time.sleep(min(left, POLL_SECONDS))
