"""A bare client, for programs that bring their own bot."""

from collections.abc import Iterator
from typing import Self

from gamebots_client import commands, messages
from gamebots_client.codec import encode
from gamebots_client.errors import ProtocolError
from gamebots_client.handshake import Export
from gamebots_client.link import Link
from gamebots_client.session import Batch, Session
from gamebots_client.wire import Command, Message


class Client:
    """Joins a server. Iterating gives the export, then batches and events in order, until FIN."""

    def __init__(
        self, host: str = "127.0.0.1", port: int = 3000, init: commands.Init | None = None, password: str | None = None
    ) -> None:
        self.session = Session(init or commands.Init(), password)
        self._link = Link(host, port)

    def send(self, *orders: Command) -> None:
        self._link.send(map(encode, orders))

    def __iter__(self) -> Iterator[Export | Batch | Message]:
        while True:
            for line in self._read():
                received = self.session.receive(line)
                self.send(*self.session.replies)
                self.session.replies.clear()
                if received is not None:
                    yield received
                if isinstance(received, messages.Finished):
                    return

    def _read(self) -> list[str]:
        try:
            return self._link.read(timeout=1.0)
        except ProtocolError as error:
            if self.session.handshake.done:
                raise
            raise type(error)(f"{error}, {self.session.handshake.stage}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._link.close()
