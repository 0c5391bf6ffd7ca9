"""This module measures a connection's timing. It uses only the server's lines, so that a replay measures the same."""

import math
from collections import deque
from statistics import median

from bot.tick import Tick
from gamebots_client import Command, commands
from gamebots_client import messages as m

SERVER_STEP = 0.05  # seconds; a command that has arrived takes effect in the server's next step
_PING_SECONDS = 2.0  # between two measurements; an answer that takes longer counts as lost
_MEASUREMENTS_KEPT = 5


class DelayMeter:
    """A `DelayMeter` measures the game seconds from a batch to the arrival of the commands that answer it.

    A PING goes with a tick's commands, and its PONG has the game time at which the server read them. So the delay
    includes both ways over the network and the bot's own thinking. The meter takes the median of the last few
    measurements, so that one slow answer does not count.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self._measured: deque[float] = deque(maxlen=_MEASUREMENTS_KEPT)
        self._asked_at = -math.inf
        self._waiting = False

    def observe(self, tick: Tick) -> list[Command]:
        """Read the tick's PONG, if it has one, and return a PING when the next is due."""
        for message in tick.messages if self._waiting else ():
            if type(message) is m.Pong and message.time is not None:
                delay = message.time - self._asked_at
                if 0 <= delay < _PING_SECONDS:
                    self._measured.append(delay)
                    self.seconds, self._waiting = median(self._measured), False
                    break
        if 0 <= tick.time - self._asked_at < _PING_SECONDS:
            return []
        self._asked_at, self._waiting = tick.time, True
        return [commands.Ping()]


class UpdateClock:
    """An `UpdateClock` tells the time between batches by counting UPD lines, which are regular but carry no time."""

    def __init__(self) -> None:
        self.batch_seconds = 0.25  # between the last two ticks
        self.step = math.inf  # the seconds between two UPD lines; infinite until some have been counted
        self._time = -math.inf
        self._updates = 0

    def observe(self, tick: Tick, counted: bool) -> None:
        """Start a new count at a tick. `counted` says whether `count` was called for every UPD since the last."""
        gap, self._time = tick.time - self._time, tick.time
        if 0 < gap < math.inf and tick.behaviour is not None:  # the first tick of a life follows a gap
            self.batch_seconds = gap
            if counted:
                self.step = gap / self._updates if self._updates else math.inf
        self._updates = 0

    def count(self) -> float:
        """Count one UPD line, and return the seconds from the tick to it, or 0 if they are not known.

        The first UPD line comes straight after its batch.
        """
        self._updates += 1
        return (self._updates - 1) * self.step if self.step < math.inf else 0.0
