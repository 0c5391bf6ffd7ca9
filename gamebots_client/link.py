"""A TCP connection that carries wire lines, to either port."""

import select
import socket
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from gamebots_client.errors import LimitError, ProtocolError
from gamebots_client.framing import LineBuffer, to_bytes

MAX_UNSENT_BYTES = 1 << 20
_READ_BYTES = 1 << 20


class Link:
    """Waits only in `read`. Raises OSError when the connection fails or ends."""

    def __init__(self, host: str, port: int, timeout: float = 5.0) -> None:
        self._socket = socket.create_connection((host, port), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setblocking(False)
        self._lines = LineBuffer()
        self._unsent = bytearray()

    def read(self, timeout: float) -> list[str]:
        """Every whole line that has arrived, waiting up to `timeout` seconds for data. May be empty."""
        readable, writable, _ = select.select([self._socket], [self._socket] if self._unsent else [], [], timeout)
        if writable:
            self._flush()
        if not readable:
            return []
        if data := self._socket.recv(_READ_BYTES):
            return self._lines.feed(data)
        raise ProtocolError("the server closed the connection")

    def send(self, lines: Iterable[str]) -> None:
        self._unsent += to_bytes(lines)
        self._flush()
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise LimitError(f"the server has stopped reading: over {MAX_UNSENT_BYTES:,} bytes are waiting")

    def _flush(self) -> None:
        with suppress(BlockingIOError):
            while self._unsent:
                del self._unsent[: self._socket.send(self._unsent)]

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
