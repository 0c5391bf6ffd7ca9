"""This module measures how long a program takes to answer a batch."""

import statistics
from collections.abc import Sequence

_FIRING = frozenset({"SHOOT", "STOPSHOOT", "CHANGEWEAPON"})


class DelayMeter:
    """A `DelayMeter` times the first firing command after each batch, in game seconds.

    Other commands count only for a program that never fires. The reason is that a navigator such as Pogamut's sends
    them at every step, however far behind the bot's own logic is.
    """

    def __init__(self) -> None:
        self._firing, self._any = _Answers(), _Answers()

    @property
    def median(self) -> float | None:
        """This is the median delay in game seconds, or None if the program never answered."""
        delays = self._firing.delays or self._any.delays
        return round(statistics.median(delays), 3) if delays else None

    def note_batch(self, now: float) -> None:
        """Note that the program was sent a batch at the game time `now`."""
        self._firing.unanswered = self._any.unanswered = now

    def note_commands(self, words: Sequence[str], now: float) -> None:
        """Note that commands that begin with these `words` arrived at the game time `now`."""
        if words:
            self._any.note(now)
        if not _FIRING.isdisjoint(words):
            self._firing.note(now)


class _Answers:
    def __init__(self) -> None:
        self.delays: list[float] = []
        self.unanswered: float | None = None  # the time of the latest batch, until it is answered

    def note(self, now: float) -> None:
        if self.unanswered is not None:
            self.delays.append(now - self.unanswered)
            self.unanswered = None
