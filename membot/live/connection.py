"""This module connects a player to a server's bot port, or a follower to its observer port."""

import math
import time
from contextlib import ExitStack
from typing import Self

from bot import Player
from bot.follower import Follower
from gamebots_client import ProtocolError, WatchedLink, commands, encode
from gamebots_client.link import POLL_SECONDS, Idle, do_nothing
from gamebots_client.recordings import notes
from gamebots_client.watchdog import SILENCE_SECONDS
from gamebots_client.watched_link import PING

_QUIT = encode(commands.Quit())
_LAST_LINES_SECONDS = 0.3  # FIN comes before the winning kill, though in the same tick of the server


class MatchEndedError(ProtocolError):
    """The server sent FIN, or the observed player has left."""


class Connection:
    """A `Connection` carries lines between a server and one player, until the server or the caller ends it.

    Call `exchange` until it raises `ProtocolError`. Any other exception comes from the bot, or is the server's refusal.

    Args:
        host: The server's address.
        port: Its bot port, or for a follower its observer port.
        player: The player or follower that answers the lines.
        silence: The real seconds without a line after which the connection counts as lost.
        idle: A function that is called often while waiting for the server.
    """

    def __init__(
        self, host: str, port: int, player: Player | Follower, silence: float = SILENCE_SECONDS, idle: Idle = do_nothing
    ) -> None:
        self.player = player
        self.late_ticks = 0  # learned from, but not acted on, because a newer batch had arrived
        self._link = WatchedLink(host, port, silence, idle, on_ping=lambda: self._record(PING))
        self._ticks_before = player.ticks
        self._finished_at = math.inf
        player.begin_connection()

    @property
    def joined(self) -> bool:
        """Return whether the server has let the player in."""
        return bool(self.player.session.bot_id)

    @property
    def ticks(self) -> int:
        """Return the number of ticks that have come on this connection."""
        return self.player.ticks - self._ticks_before

    def exchange(self, timeout: float) -> list[str]:
        """Wait up to `timeout` seconds for lines, send the player's answers to them, and return the lines."""
        player, ticks = self.player, self.player.ticks
        try:
            lines = self._link.receive(timeout, joined=self.joined, stage=player.session.stage)
        except ProtocolError as error:
            if player.finished:
                raise _match_ended() from error
            raise
        self._link.send(player.receive(lines))
        self.late_ticks += max(player.ticks - ticks - 1, 0)
        if player.finished:
            self._finished_at = min(self._finished_at, time.monotonic())
            if time.monotonic() > self._finished_at + _LAST_LINES_SECONDS:
                raise _match_ended()
        return lines

    def _record(self, command: str) -> None:
        if self.player.recorder:
            self.player.recorder.sent(command)

    def fileno(self) -> int:
        """Return the socket's file descriptor, so that a selector can wait on this connection."""
        return self._link.fileno()

    def close(self) -> None:
        """Leave the match, and let the player learn from the event that was under way."""
        self._link.leave()
        if self.joined:
            self._record(_QUIT)
        if self.player.recorder:
            self.player.recorder.note(notes.CLOSED)
        self.player.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def join(host: str, port: int, player: Player, silence: float = SILENCE_SECONDS, idle: Idle = do_nothing) -> Connection:
    """Connect, and return the connection once the server has let the player in. `idle` is called while waiting."""
    with ExitStack() as stack:
        connection = stack.enter_context(Connection(host, port, player, silence, idle))
        while not connection.joined:
            idle()
            connection.exchange(POLL_SECONDS)
        stack.pop_all()
    return connection


def _match_ended() -> MatchEndedError:
    return MatchEndedError("the server ended the match, changed the map or removed the bot")
