"""This module has the TCP connection that carries lines to and from any of a server's ports."""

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
"""An `Idle` function is called about ten times a second during a long wait. It may raise to end the wait."""


def do_nothing() -> None:
    """Do nothing. This is the default for a callback."""


class Link:
    """A `Link` is a TCP connection that carries lines of text. Once it is connected, only `read` ever waits.

    Args:
        host: The server's host name or IP address.
        port: The port's number.
        timeout: The real seconds for which to wait for the server to accept the connection.
        idle: A function that is called about ten times a second while connecting. It may raise to end the wait.

    Raises:
        UnreachableError: No connection could be made.
        RefusedError: The host and port are not an address.
    """

    def __init__(self, host: str, port: int, timeout: float = 5.0, idle: Idle = do_nothing) -> None:
        self._socket = _dial(host, port, timeout, idle)
        self._socket.setblocking(False)
        self._lines = LineBuffer()
        self._unsent = bytearray()

    def read(self, timeout: float) -> list[str]:
        """Return the complete lines that have arrived, which may be none.

        Args:
            timeout: The real seconds for which to wait if nothing has arrived yet.

        Raises:
            ProtocolError: The connection has failed or ended, or a line is too long.
        """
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
        """Send lines without waiting. What the socket cannot take yet is sent by a later `send` or `read`.

        A broken connection raises nothing here. `read` reports it after the server's last lines, which may give the
        reason.

        Args:
            lines: The lines, without line ends.

        Raises:
            LimitError: Over 1 MiB is waiting to be sent, because the server has stopped reading.
        """
        self._unsent += to_bytes(lines)
        self._flush()
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise LimitError(f"the server has stopped reading: over {MAX_UNSENT_BYTES:,} bytes are waiting")

    def _flush(self) -> None:
        with suppress(OSError):
            while self._unsent:
                del self._unsent[: self._socket.send(self._unsent)]

    def fileno(self) -> int:
        """Return the socket's file descriptor, so that `select` can wait on several links at once."""
        return self._socket.fileno()

    def leave(self) -> None:
        """Send `QUIT` and close. The game frees a connection at `QUIT`, even if it fails to notice the closing."""
        self._unsent += to_bytes(["QUIT"])
        self._flush()
        with suppress(OSError):
            self._socket.recv(_READ_BYTES)  # closing with lines unread resets the connection, which may lose the QUIT
        self.close()

    def close(self) -> None:
        """Close the socket without sending anything more."""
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
    """Connect in a thread, because looking up a host name obeys no timeout and cannot be interrupted."""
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
