"""A TCP connection that carries wire lines, to any of a server's ports."""

import select
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Self

from gamebots_client.errors import LimitError, ProtocolError, RefusedError, UnreachableError
from gamebots_client.framing import LineBuffer, to_bytes

MAX_UNSENT_BYTES = 1 << 20
POLL_SECONDS = 0.1
_READ_BYTES = 1 << 20

Idle = Callable[[], None]
"""Called about ten times a second during a long wait. It may raise to end the wait."""


def do_nothing() -> None:
    """The default `Idle`."""


class Link:
    """Once connected, waits only in `read`. Raises ProtocolError when the connection fails or ends."""

    def __init__(self, host: str, port: int, timeout: float = 5.0, idle: Idle = do_nothing) -> None:
        self._socket = _dial(host, port, timeout, idle)
        self._socket.setblocking(False)
        self._lines = LineBuffer()
        self._unsent = bytearray()

    def read(self, timeout: float) -> list[str]:
        """Every whole line that has arrived, waiting up to `timeout` seconds for data. May be empty."""
        readable, writable, _ = select.select([self], [self] if self._unsent else [], [], timeout)
        if writable:
            self._flush()
        if not readable:
            return []
        try:
            data = self._socket.recv(_READ_BYTES)
        except OSError as error:
            raise _broken(error) from error
        if not data:
            raise ProtocolError("the server closed the connection")
        return self._lines.feed(data)

    def send(self, lines: Iterable[str]) -> None:
        """A broken connection is left for `read` to report, after the server's last lines, which may say why."""
        self._unsent += to_bytes(lines)
        self._flush()
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise LimitError(f"the server has stopped reading: over {MAX_UNSENT_BYTES:,} bytes are waiting")

    def _flush(self) -> None:
        with suppress(OSError):
            while self._unsent:
                del self._unsent[: self._socket.send(self._unsent)]

    def fileno(self) -> int:
        """For `select`, to wait on several links at once."""
        return self._socket.fileno()

    def leave(self) -> None:
        """Sends QUIT and closes. The game frees a connection at QUIT, even if it fails to notice the closing."""
        self._unsent += to_bytes(["QUIT"])
        self._flush()
        with suppress(OSError):
            self._socket.recv(_READ_BYTES)  # closing with lines unread resets the connection, which may lose the QUIT
        self.close()

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _broken(error: OSError) -> ProtocolError:
    if isinstance(error, ConnectionError):
        return ProtocolError("the server closed the connection abruptly")
    return ProtocolError(f"the connection failed ({error.strerror or error})")


def _dial(host: str, port: int, timeout: float, idle: Idle) -> socket.socket:
    """Connects in a thread, because looking up a name obeys no timeout and cannot be interrupted."""
    outcome: SimpleQueue[socket.socket | Exception] = SimpleQueue()

    def connect() -> None:
        try:
            connection = socket.create_connection((host, port), timeout)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            outcome.put(connection)
        except Exception as error:
            outcome.put(error)

    Thread(target=connect, name="gamebots-connect", daemon=True).start()
    while True:
        try:
            result = outcome.get(timeout=POLL_SECONDS)
        except Empty:
            idle()
            continue
        if isinstance(result, socket.socket):
            return result
        raise _explain(result, host, port) from result


def _explain(error: Exception, host: str, port: int) -> Exception:
    match error:
        case ConnectionRefusedError():
            return UnreachableError(f"nothing listens at {host}:{port}")
        case socket.gaierror():
            return UnreachableError(f"no host named {host} can be found")
        case TimeoutError():
            return UnreachableError(f"{host}:{port} does not answer")
        case OSError():
            return UnreachableError(f"{host}:{port} cannot be reached ({error.strerror})")
    return RefusedError(f"{host!r} with port {port} is not an address; give a host name or an IP address")
