"""A program as one side of a run."""

import statistics
import time
from collections.abc import Callable, Sequence

from bot import Observer
from gamebots_client import Recorder
from membot.bots.program import Program
from membot.matches.programs.link import ProgramLink

SILENT_GAME_SECONDS = 30.0
_SHORTEST_SILENCE = 2.0  # wall seconds: at a high speed, a pause of the whole machine must not count


class ProgramPlayer(Observer):
    """Passes lines to and from a program, and follows them as a bot's own player would.

    Once it has joined, it forfeits by sending no command for `hang_seconds`, or for SILENT_GAME_SECONDS.
    """

    idle = False  # a program may speak at any time

    def __init__(self, program: Program, team: int | None, hang_seconds: float) -> None:
        super().__init__()
        self.link = ProgramLink(program)
        self.recorder: Recorder | None = None
        self.clock: Callable[[], float] = float  # the game's, once there is one
        self._hang_seconds = hang_seconds
        self._delays: list[float] = []
        self._unanswered_batch: float | None = None  # the time of the latest
        self._quiet_since: tuple[float, float] | None = None  # by the wall's clock and the game's

    @property
    def delay(self) -> float | None:
        """The median game seconds from a batch to the next command."""
        return round(statistics.median(self._delays), 3) if self._delays else None

    def receive(self, lines: Sequence[str]) -> list[str]:
        commands, now = self.link.receive(lines), self.clock()
        if not commands and self.session.bot_id:
            commands = self._bear_silence(now)
        if commands:
            self._quiet_since = None
            if self._unanswered_batch is not None:  # they were sent before these lines came
                self._delays.append(now - self._unanswered_batch)
                self._unanswered_batch = None
        if recorder := self.recorder:
            for command in commands:
                recorder.sent(command)
            for line in lines:
                recorder.received(line)
        ticks = self.ticks
        for line in lines:
            self.observe(line)
        if self.ticks > ticks:
            self._unanswered_batch = now
        if self.finished:
            raise self.link.error("left the match")
        return commands

    def _bear_silence(self, now: float) -> list[str]:
        """Raises if it has lasted too long, unless commands come while the match is held for them."""
        self._quiet_since = self._quiet_since or (time.monotonic(), now)
        began, game = self._quiet_since[0], now - self._quiet_since[1]
        if time.monotonic() - began <= self._hang_seconds and game <= SILENT_GAME_SECONDS:
            return []
        while (wall := time.monotonic() - began) < min(_SHORTEST_SILENCE, self._hang_seconds):
            if commands := self.link.receive(()):
                return commands
            time.sleep(0.01)
        raise self.link.error(f"sent no command for {wall:.0f} s ({game:.0f} game seconds)", "hung")
