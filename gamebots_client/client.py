"""Bare clients, for programs that bring their own bot or observe a player."""

from collections import deque
from collections.abc import Iterator
from typing import Self

from gamebots_client import commands, messages
from gamebots_client.codec import Decoder, encode
from gamebots_client.errors import ProtocolError
from gamebots_client.handshake import Export, Handshake
from gamebots_client.link import POLL_SECONDS
from gamebots_client.observer_session import BATCH_SECONDS, ObserverSession
from gamebots_client.session import Batch, Session
from gamebots_client.watched_link import WatchedLink
from gamebots_client.wire import Command, Message


def read_export(host: str = "127.0.0.1", port: int = 3000, password: str | None = None) -> Export:
    """The server's description of the match and the map, without joining."""
    handshake, decoder = Handshake(password), Decoder()
    link = WatchedLink(host, port)
    try:
        while not handshake.done:
            for line in link.receive(POLL_SECONDS, joined=False, stage=handshake.stage):
                link.send(map(encode, handshake.receive(decoder.decode(line), len(line))))
    finally:
        link.leave()
    return handshake.export


class _SessionClient:
    """A session on a link. Iterating gives the export, then batches and events in order."""

    def __init__(self, host: str, port: int, session: Session) -> None:
        self.session = session
        self._link = WatchedLink(host, port)
        self._unread: deque[str] = deque()
        self._finished = False

    def send(self, *orders: Command) -> None:
        self._link.send(map(encode, orders))

    def __iter__(self) -> Iterator[Export | Batch | Message]:
        while self._unread or self._read():
            received = self.session.receive(self._unread.popleft())
            self.send(*self.session.replies)
            self.session.replies.clear()
            self._finished |= isinstance(received, messages.Finished | messages.PlayerLost)
            if received is not None:
                yield received

    def _read(self) -> bool:
        """Waits for more lines. False once the match is over and no more are coming."""
        session = self.session
        try:
            while not self._unread:
                self._unread += self._link.receive(POLL_SECONDS, joined=bool(session.bot_id), stage=session.stage)
                if self._finished:
                    break
        except ProtocolError:
            if not self._finished:
                raise
        return bool(self._unread)

    def close(self) -> None:
        self._link.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Client(_SessionClient):
    """Joins a server. Iterating gives the export, then batches and events in order.

    It ends after FIN and the events that come with it, such as the winning kill.
    """

    def __init__(
        self, host: str = "127.0.0.1", port: int = 3000, init: commands.Init | None = None, password: str | None = None
    ) -> None:
        super().__init__(host, port, Session(init or commands.Init(), password))


class ObserverClient(_SessionClient):
    """Follows the `player` with that name or id. Iterating gives the export, then batches and events, until it leaves.

    A batch comes every `interval` game seconds.
    """

    def __init__(
        self,
        player: str,
        host: str = "127.0.0.1",
        port: int = 3002,
        password: str | None = None,
        interval: float = BATCH_SECONDS,
    ) -> None:
        super().__init__(host, port, ObserverSession(player, password, interval))
