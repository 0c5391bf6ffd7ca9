"""This module makes a program one of the players of a run."""

import time
from collections.abc import Callable, Sequence

from arena import Arena, BotConnection
from gamebots_client.link import Idle
from membot.bots.program import Program
from membot.matches.guest import Guest
from membot.matches.programs import link as links
from membot.matches.programs.delay import DelayMeter
from membot.matches.programs.link import ProgramLink

SILENT_GAME_SECONDS = 30.0
_SHORTEST_SILENCE = 2.0  # seconds by the clock, so that at a high speed a pause of the whole machine does not count
_LEAVING = frozenset({"QUIT", "DISCONNECT"})


class ProgramPlayer(Guest):
    """A `ProgramPlayer` is the `Guest` for a program. It passes lines to and from the program, and observes them.

    Once the program has joined, it forfeits if it neither reads nor writes for `hang_seconds` by the clock, or for
    `SILENT_GAME_SECONDS` in the game.
    """

    def __init__(self, program: Program, team: int | None, hang_seconds: float) -> None:
        super().__init__()
        self.link = ProgramLink(program, team)
        self.clock: Callable[[], float] = float  # `attach` replaces this with the game's clock
        self.delays = DelayMeter()
        self._hang_seconds = hang_seconds
        self._quiet_since: tuple[float, float] | None = None  # by the link's clock, and by the game's

    def attach(self, arena: Arena, connection: BotConnection, waiting: Idle) -> None:
        self.clock = lambda: arena.time
        self.link.attach(connection)

    def check_joining(self) -> None:
        if self.link.clock() > links.JOIN_SECONDS:
            cure = "send READY and then INIT, each ended by CR and LF"
            raise self.link.error(f"did not join in {links.JOIN_SECONDS:g} s; it must {cure}", "hung")

    def close(self) -> None:
        self.link.close()

    @property
    def delay(self) -> float | None:
        return self.delays.median

    @property
    def output(self) -> str:
        return self.link.process.output

    def receive(self, lines: Sequence[str]) -> list[str]:
        commands, now = self.link.receive(lines), self.clock()
        if not (commands or self.link.reading) and self.session.bot_id:
            commands = self._check_silence(now)
        if commands or self.link.reading:
            self._quiet_since = None
        words = [command.partition(" ")[0].upper() for command in commands]
        self.delays.note_commands(words, now)  # they were sent before these lines came
        if recorder := self.recorder:
            for command in commands:
                recorder.sent(command)
            for line in lines:
                recorder.received(line)
        ticks = self.ticks
        for line in lines:
            self.observe(line)
        if self.ticks > ticks:
            self.delays.note_batch(now)
        if not _LEAVING.isdisjoint(words):
            self.link.hang_up()
            raise self.link.error("left the match")
        return commands

    def _check_silence(self, now: float) -> list[str]:
        """Raise `ForfeitError` if the program has been silent for too long.

        If only the limit in game time has passed, the match first waits briefly, and returns any commands that come.
        """
        link = self.link
        self._quiet_since = self._quiet_since or (link.clock(), now)
        began, game = self._quiet_since[0], now - self._quiet_since[1]
        if link.clock() - began <= self._hang_seconds and game <= SILENT_GAME_SECONDS:
            return []
        while (wall := link.clock() - began) < min(_SHORTEST_SILENCE, self._hang_seconds):
            if (commands := link.receive(())) or link.reading:
                return commands
            time.sleep(0.01)
        raise link.error(f"neither read a line nor sent a command for {wall:.0f} s ({game:.0f} game seconds)", "hung")
