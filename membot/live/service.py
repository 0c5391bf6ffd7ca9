"""This module has the loop that keeps a player on a server: it connects, plays, and reconnects when it must."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from bot import BUILT_IN, Player
from bot.observer import CAPTURE
from gamebots_client import PasswordError, ProtocolError, RefusedError, UnreachableError
from gamebots_client.link import POLL_SECONDS
from gamebots_client.recordings import notes
from mapdata.level import TEAMS
from membot.config.sections import PlayConfig
from membot.live.autosaver import Autosaver
from membot.live.connection import Connection, MatchEndedError
from membot.live.recorder import LiveRecorder
from membot.live.retrying import Backoff, keep_trying

_FLUSH_SECONDS = 2.0
_STATUS_SECONDS = 60.0
_FAULTS_APART_SECONDS = 60.0

log = structlog.get_logger()


@dataclass
class PlaySummary:
    """A `PlaySummary` counts what happened in one call of `play`. Printing it gives the command's last line.

    Attributes:
        seconds: The real seconds from start to end.
        matches: The number of connections on which the server let the bot in.
        ticks: The number of ticks.
        late_ticks: How many of those the bot learned from but did not act on, because a newer one was waiting.
        kills: The bot's kills.
        deaths: The bot's deaths.
        skipped_lines: The number of the server's lines that were broken or of an unknown kind.
        faults: The number of exceptions in a built-in bot, each of which made it reconnect.
        captures: The number of flags that the bot's team captured.
        their_captures: The number of flags that the other team captured.
    """

    seconds: float = 0.0
    matches: int = 0
    ticks: int = 0
    late_ticks: int = 0
    kills: int = 0
    deaths: int = 0
    skipped_lines: int = 0
    faults: int = 0
    captures: int = 0
    their_captures: int = 0

    def __str__(self) -> str:
        flags = f" Captures: {self.captures} for its team, {self.their_captures} against."
        return (
            f"Played for {self.seconds:.0f} s. Kills: {self.kills}, deaths: {self.deaths}, "
            f"ticks: {self.ticks} ({self.late_ticks} late), matches: {self.matches}, "
            f"skipped lines: {self.skipped_lines}."
        ) + flags * bool(self.captures or self.their_captures)


class _StopError(Exception):
    """This exception leaves whichever wait the service is in, when it has been asked to stop."""


class Service:
    """A `Service` keeps a player on a server until `should_stop` returns True.

    It ends sooner only if the server refuses the player, a user's bot raises an exception, or a built-in bot raises two
    within a minute.
    """

    def __init__(
        self,
        player: Player,
        options: PlayConfig,
        should_stop: Callable[[], bool],
        backoff: Backoff,
        autosaver: Autosaver | None = None,
        recorder: LiveRecorder | None = None,
    ) -> None:
        self.played = PlaySummary()
        self.problem = ""  # why the last try ended
        # On every pass of the loop, this is called with the reason why the bot is in no match, or with "" if it is in
        # one.
        self.on_pass: Callable[[str], None] | None = None
        self._notice = ""  # `problem` with its cure
        self._player = player
        self._options = options
        self._should_stop = should_stop
        self._backoff = backoff
        self._autosaver = autosaver
        self._recorder = recorder
        self._started = self._flushed = self._reported = time.monotonic()
        self._problem_logged = self._faulted = -math.inf
        self._ticks_reported = 0
        self._team: tuple[int, int] | None = None  # the match and the team last logged

    def run(self) -> PlaySummary:
        """Play until it is time to stop, and return the counts."""
        try:
            keep_trying(self._try_once, self._try_again, self._between_reads, self._backoff)
        except _StopError:
            pass
        except PasswordError as error:
            raise PasswordError(f"{error}; give the server's own with --password or MEMBOT_PASSWORD") from None
        return self._count()

    def _try_once(self) -> None:
        options, idle = self._options, self._between_reads
        idle()
        try:
            with Connection(options.host, options.port, self._player, options.silence_seconds, idle) as connection:
                self._play(connection)
        except (_StopError, ProtocolError, RefusedError):
            raise
        except Exception as error:
            # An unfamiliar server may make a built-in bot fail, so that bot rejoins. A user's bot stops, for debugging.
            if type(self._player.bot) not in BUILT_IN.values() or self._age(self._faulted) < _FAULTS_APART_SECONDS:
                raise
            self._faulted = time.monotonic()
            self.played.faults += 1
            self._log().exception("fault", cure="rejoining; please report this, with a recording")
            raise ProtocolError("the bot had a fault") from error

    def _try_again(self, error: ProtocolError) -> bool:
        self._log_problem(error)
        if self._recorder:
            self._recorder.forget_failed_join()
        return True

    def _play(self, connection: Connection) -> None:
        player, joined = self._player, False
        try:
            while True:
                ticks, trials, kills, deaths = player.ticks, len(player.outcomes), player.kills, player.deaths
                connection.exchange(POLL_SECONDS)
                if connection.joined and not joined:
                    joined = True
                    self._announce()
                for name in ["kill"] * (player.kills - kills) + ["death"] * (player.deaths - deaths):
                    self._log().info(name, kills=player.kills, deaths=player.deaths)
                self._follow_team(trials)
                if self._autosaver and (player.ticks, len(player.outcomes)) != (ticks, trials):
                    self._autosaver.unsaved = True
                self._between_reads()
        finally:
            if connection.joined and not joined:  # the bot failed in the lines that let it in
                self._announce()
            self.played.late_ticks += connection.late_ticks
            if connection.ticks:
                self._backoff.reset()
                if self._autosaver:
                    self._autosaver.unsaved = True  # closing the connection learns from one more event

    def _follow_team(self, trials: int) -> None:
        """Log the bot's team when it changes, and the captures among the trials after the first `trials`."""
        player, played = self._player, self.played
        if player.tick and (team := player.tick.team) and self._team != (played.matches, team.number):
            self._team = played.matches, team.number
            self._log().info("team", team=TEAMS[team.number])
        for outcome, cause in zip(player.outcomes[trials:], player.causes[trials:], strict=True):
            if cause == CAPTURE:
                played.captures += outcome > 0
                played.their_captures += outcome < 0
                self._log().info("capture", ours=played.captures, theirs=played.their_captures)

    def _announce(self) -> None:
        """Count and log a match that the bot has joined, and start its recording."""
        export = self._player.session.handshake.export
        self.played.matches += 1
        self.problem = self._notice = ""
        self._log().info("joined", map=export.game.level, server=export.server, others=len(export.players))
        if self._recorder:
            self._recorder.keep()
            self._recorder.note(notes.SERVER, export.server)
        if not export.links:
            self._log().warning("no_graph", cure="set bExportNavPoints=true in GameBots2004.ini; see membot doctor")

    def _log_problem(self, error: ProtocolError) -> None:
        """Log why a connection ended or failed. The same cause is logged only once a minute."""
        if str(error) == self.problem and self._age(self._problem_logged) < _STATUS_SECONDS:
            return
        self.problem, self._problem_logged = str(error), time.monotonic()
        self._notice = self.problem
        if isinstance(error, UnreachableError):
            cure = "start the server or `membot arena`, or check --host and --port"
            self._notice += f"; {cure}"
            self._log().warning("waiting_for_server", cause=self.problem, cure=cure)
        elif isinstance(error, MatchEndedError):
            self._log().info("reconnecting", cause=self.problem)
        else:
            self._log().warning("reconnecting", cause=self.problem)

    def _between_reads(self) -> None:
        """Stop, save, flush the recording and log the status, if each is due. Every loop and wait calls this."""
        if self._should_stop():
            raise _StopError
        if self.on_pass:
            self.on_pass(self._notice)
        if self._autosaver:
            self._autosaver.save_if_due()
        if self._recorder and self._age(self._flushed) >= _FLUSH_SECONDS:
            self._flushed = time.monotonic()
            self._recorder.flush()
        if self._age(self._reported) >= _STATUS_SECONDS:
            self._report()

    def _report(self) -> None:
        played = self._count()
        if played.ticks > self._ticks_reported:
            self._log().info("status", kills=played.kills, deaths=played.deaths, skipped_lines=played.skipped_lines)
        elif not self.problem:
            self._log().warning("no_batches", cause="the game is paused, or the bot cannot spawn", cure="membot doctor")
        self._reported, self._ticks_reported = time.monotonic(), played.ticks

    def _count(self) -> PlaySummary:
        played, player = self.played, self._player
        played.seconds = self._age(self._started)
        played.ticks, played.kills, played.deaths = player.ticks, player.kills, player.deaths
        played.skipped_lines = player.session.decoder.skipped_lines
        return played

    def _log(self) -> structlog.typing.FilteringBoundLogger:
        bound: structlog.typing.FilteringBoundLogger = log.bind(match=self.played.matches, tick=self._player.ticks)
        return bound

    @staticmethod
    def _age(moment: float) -> float:
        return time.monotonic() - moment
