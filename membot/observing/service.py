"""This module has the loop that keeps following one player, through deaths, absences and changes of map."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from bot.follower import Follower
from gamebots_client import PasswordError, ProtocolError, UnknownPlayerError, UnreachableError
from gamebots_client.link import POLL_SECONDS
from gamebots_client.recordings import notes
from membot.config.sections import ObserveConfig
from membot.live.connection import Connection, MatchEndedError
from membot.live.recorder import LiveRecorder
from membot.live.retrying import keep_trying
from membot.text import counted, printable

SERVER_CURE = "start the game or `membot arena --observer-port 3002`, or check --host and --observer-port"
_FLUSH_SECONDS = 2.0

log = structlog.get_logger()


@dataclass
class ObservingSummary:
    """An `ObservingSummary` counts what one call of `observe` saw. Printing it gives the command's last line.

    Attributes:
        player: The name or id that was asked for.
        seconds: The real seconds from start to end.
        connections: The number of connections on which the player was followed.
        ticks: The number of ticks that were observed.
        kills: The player's kills.
        deaths: The player's deaths.
        skipped_lines: The number of the server's lines that were broken or of an unknown kind.
    """

    player: str
    seconds: float = 0.0
    connections: int = 0
    ticks: int = 0
    kills: int = 0
    deaths: int = 0
    skipped_lines: int = 0

    def __str__(self) -> str:
        skipped = f" {counted(self.skipped_lines, 'line')} could not be read." if self.skipped_lines else ""
        return (
            f"Observed {printable(self.player)} for {self.seconds:.0f} s: {counted(self.ticks, 'tick')}, "
            f"{counted(self.kills, 'kill')}, {counted(self.deaths, 'death')}.{skipped}"
        )


class _StopError(Exception):
    """This exception leaves whichever wait the service is in, when it has been asked to stop."""


class ObservingService:
    """An `ObservingService` follows a player until `should_stop` returns True, and reconnects as needed.

    It gives up sooner only if it has not found the player once within `patience_seconds`.
    """

    def __init__(
        self, follower: Follower, options: ObserveConfig, recorder: LiveRecorder, should_stop: Callable[[], bool]
    ) -> None:
        self.problem: ProtocolError | None = None  # why the last try ended
        # On every pass of the loop, this is called with the reason why nobody is followed, or else with "".
        self.on_pass: Callable[[str], None] | None = None
        self._follower, self._options, self._recorder, self._should_stop = follower, options, recorder, should_stop
        self._summary = ObservingSummary(options.player or "")
        self._started = self._flushed = time.monotonic()

    def run(self) -> ObservingSummary:
        """Follow the player until it is time to stop, and return the counts."""
        try:
            keep_trying(self._follow, self._try_again, self._between_reads)
        except (_StopError, ProtocolError):
            pass
        except PasswordError as error:
            raise PasswordError(f"{error}; give the server's own with --password or MEMBOT_PASSWORD") from None
        summary, follower = self._summary, self._follower
        summary.seconds, summary.skipped_lines = (
            time.monotonic() - self._started,
            follower.session.decoder.skipped_lines,
        )
        summary.ticks, summary.kills, summary.deaths = follower.ticks, follower.kills, follower.deaths
        return summary

    def _follow(self) -> None:
        options, follower = self._options, self._follower
        with Connection(options.host, options.observer_port, follower, idle=self._between_reads) as connection:
            try:
                while not connection.joined:
                    self._between_reads()
                    connection.exchange(POLL_SECONDS)
            finally:
                if connection.joined:
                    self._announce()
            while True:
                self._between_reads()
                connection.exchange(POLL_SECONDS)

    def _announce(self) -> None:
        export = self._follower.session.handshake.export
        self._summary.connections += 1
        self.problem = None
        self._recorder.keep()
        self._recorder.note(notes.SERVER, export.server)
        log.info("following", player=self._follower.session.bot_id, map=export.game.level, server=export.server)

    def _try_again(self, error: ProtocolError) -> bool:
        if str(error) != str(self.problem):
            if isinstance(error, MatchEndedError):
                log.info("player_left")
            elif isinstance(error, UnknownPlayerError):
                log.warning("waiting_for_player", cause=str(error))
            else:
                log.warning("waiting_for_server", cause=str(error), cure=SERVER_CURE)
        self.problem = error
        self._recorder.forget_failed_join()
        return self._summary.connections > 0 or time.monotonic() - self._started < self._options.patience_seconds

    def _between_reads(self) -> None:
        if self._should_stop():
            raise _StopError
        if self.on_pass:
            cure = f"; {SERVER_CURE}" if isinstance(self.problem, UnreachableError) else ""
            self.on_pass(f"{self.problem or ''}{cure}")
        if time.monotonic() - self._flushed >= _FLUSH_SECONDS:
            self._flushed = time.monotonic()
            self._recorder.flush()
