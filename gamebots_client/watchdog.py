"""Tells a quiet server from a lost one, with no I/O."""

import time
from collections.abc import Callable

from gamebots_client.errors import ProtocolError

SILENCE_SECONDS = 10.0
_PING_AFTER = 0.2  # of the silence allowed
_JOIN_WITHIN = 6  # times the silence allowed


class Watchdog:
    """A bot is sent nothing while it is dead or the game is paused, so silence counts only once PING goes unanswered.

    The wait for an answer starts at the PING, so a pause of our own process is not blamed on the server.
    """

    def __init__(self, silence: float = SILENCE_SECONDS, clock: Callable[[], float] = time.monotonic) -> None:
        self._silence = silence
        self._clock = clock
        self._opened = self._heard = clock()
        self._asked: float | None = None

    def check(self, *, heard: bool, joined: bool) -> bool:
        """Call after every read. Returns whether to send PING now; raises ProtocolError when it is time to give up.

        No PING is asked for before joining: its answer would hide a handshake that is stuck.
        """
        now = self._clock()
        if not joined and now - self._opened > _JOIN_WITHIN * self._silence:
            raise ProtocolError(f"the server has not let us in within {_JOIN_WITHIN * self._silence:g} s")
        if heard:
            self._heard, self._asked = now, None
        elif self._asked is None:
            if now - self._heard > _PING_AFTER * self._silence:
                self._asked = now
                return joined
        elif now - self._asked > (1 - _PING_AFTER) * self._silence:
            raise ProtocolError(f"the server has been silent for {self._silence:g} s")
        return False
