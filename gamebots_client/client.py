"""These blocking clients are for programs that bring their own bot, or that observe a player."""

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
    """Return a server's description of the match and the map, without joining the match.

    Args:
        host: The server's host name or IP address.
        port: The number of the server's bot port.
        password: The server's password, if it has one.

    Raises:
        ProtocolError: The server cannot be reached, is full, or stops answering.
        RefusedError: The address or the password is wrong, or the port is of another kind.
    """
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
    """This base class runs a `Session` over a `WatchedLink`."""

    def __init__(self, host: str, port: int, session: Session) -> None:
        self.session = session
        self._link = WatchedLink(host, port)
        self._unread: deque[str] = deque()
        self._finished = False

    def send(self, *orders: Command) -> None:
        """Send the commands `orders` to the server, in the order given, without waiting for an answer."""
        self._link.send(map(encode, orders))

    def __iter__(self) -> Iterator[Export | Batch | Message]:
        """Yield the `Export`, and then each `Batch` and each event in the order in which they arrive."""
        while self._unread or self._read():
            received = self.session.receive(self._unread.popleft())
            self.send(*self.session.replies)
            self.session.replies.clear()
            self._finished |= isinstance(received, messages.Finished | messages.PlayerLost)
            if received is not None:
                yield received

    def _read(self) -> bool:
        """Wait for more lines, and return whether any came. None come once the match is over."""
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
        """Leave the server and close the connection."""
        self._link.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Client(_SessionClient):
    """A `Client` joins a match as a bot. Iterate over it for what the server sends, and `send` it commands.

    Iterating gives the `Export`, and then each `Batch` and each event in order. It ends after `Finished` and the events
    that come with it, such as the winning kill. Use the client in a `with` statement, so that the bot leaves the match
    at the end.

    Args:
        host: The server's host name or IP address.
        port: The number of the server's bot port.
        init: The command with which to join, which gives the bot's name, team and skill.
        password: The server's password, if it has one.

    Attributes:
        session: The `Session` that reads the server's lines. Its `bot_id` is the bot's player id.

    Raises:
        ProtocolError: The server cannot be reached. Iterating raises it if the server is full or the connection is
            lost.
        RefusedError: The address is wrong. Iterating raises it if the password is wrong or the port is of another kind.
    """

    def __init__(
        self, host: str = "127.0.0.1", port: int = 3000, init: commands.Init | None = None, password: str | None = None
    ) -> None:
        super().__init__(host, port, Session(init or commands.Init(), password))


class ObserverClient(_SessionClient):
    """An `ObserverClient` follows one player from the server's observer port, without joining the match.

    Iterating gives the `Export`, and then each `Batch` and each event in order, until the player leaves.

    Args:
        player: The name or id of a person, or of a bot that joined at the bot port.
        host: The server's host name or IP address.
        port: The number of the server's observer port.
        password: The server's password, if it has one.
        interval: The game seconds between two batches.

    Attributes:
        session: The `ObserverSession` that reads the server's lines. Its `bot_id` is the followed player's id.

    Raises:
        ProtocolError: The server cannot be reached. Iterating raises it if there is no such player or the connection is
            lost.
        RefusedError: The address is wrong. Iterating raises it if the password is wrong, the port is of another kind,
            or the player is one of the game's own bots.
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
