"""This module tells a server that is only quiet from one that is lost. It does no I/O."""

import time
from collections.abc import Callable

from gamebots_client.errors import ProtocolError

SILENCE_SECONDS = 10.0
_PING_AFTER = 0.2  # PING is sent after this fraction of the allowed silence
_JOIN_WITHIN = 6  # joining may take this many times the allowed silence


class Watchdog:
    """A `Watchdog` decides when to ping a quiet server, and when to give it up as lost.

    A bot is sent nothing while it is dead or the game is paused, so silence counts only once a `Ping` goes unanswered.
    The wait for the answer starts at the ping, so a pause of the client's own process is not blamed on the server.

    Args:
        silence: The real seconds of silence after which the server counts as lost. Joining may take six times as long.
        clock: A function that returns the time in seconds.
    """

    def __init__(self, silence: float = SILENCE_SECONDS, clock: Callable[[], float] = time.monotonic) -> None:
        self._silence = silence
        self._clock = clock
        self._opened = self._heard = clock()
        self._asked: float | None = None

    def check(self, *, heard: bool, joined: bool) -> bool:
        """Return whether to send a `Ping` now. Call this after every read.

        It asks for no ping before the client has joined, because the answer would hide a handshake that is stuck.

        Args:
            heard: Whether the read brought any line.
            joined: Whether the client has finished joining.

        Raises:
            ProtocolError: The server has been silent for too long, or joining has taken too long.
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
