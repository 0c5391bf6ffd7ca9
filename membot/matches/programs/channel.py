"""This module carries lines to and from a program, on loopback sockets that never block."""

import socket
from collections.abc import Sequence
from contextlib import suppress

from arena.server import MAX_LINE_BYTES, MAX_UNSENT_BYTES, acknowledge_at_once
from gamebots_client.framing import to_bytes

HOST = "127.0.0.1"
_READ_BYTES = 16_384  # the most that is read in one step
_SEND_BUFFER_BYTES = 16_384  # small, so that it soon shows when the program has stopped reading


class ChannelError(Exception):
    """A `ChannelError` means that the program has passed a limit. Its text says what the program did."""


class Channel:
    """A `Channel` is one connection that the program has made.

    Attributes:
        open: Whether the program still has the connection open.
        reading: Whether the system took any of the lines that were last waiting. If not, the program's buffer is full.
    """

    def __init__(self, accepted: socket.socket) -> None:
        self.open = True
        self.reading = True
        self._socket = accepted
        self._unsent, self._unread = bytearray(), b""
        accepted.setblocking(False)
        accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        accepted.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)

    def read(self) -> list[str]:
        """Return the commands that have arrived."""
        data = b""
        try:
            while self.open and len(data) < _READ_BYTES:
                data += (part := self._socket.recv(_READ_BYTES))
                self.open = bool(part)
                acknowledge_at_once(self._socket)  # the program may have been waiting for this to send more
        except BlockingIOError:
            pass
        except OSError:
            self.open = False
        *commands, self._unread = (self._unread + data).split(b"\r")  # as in the game, only CR ends a command
        if len(self._unread) > MAX_LINE_BYTES:
            raise ChannelError(f"sent over {MAX_LINE_BYTES:,} bytes with no CR")
        return [command.removeprefix(b"\n").decode("latin-1") for command in commands]

    def send(self, lines: Sequence[str]) -> None:
        """Send as much as the system will take, and keep the rest for the next call."""
        self._unsent += to_bytes(lines)
        waiting = len(self._unsent)
        with suppress(OSError):  # the buffer is full, or the connection is broken and the next read will show it
            while self._unsent:
                del self._unsent[: self._socket.send(self._unsent[: 2**16])]
            acknowledge_at_once(self._socket)
        self.reading = len(self._unsent) < waiting or not waiting
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise ChannelError("stopped reading the server's lines")

    def close(self) -> None:
        """Close the connection."""
        self._socket.close()


class Listener:
    """A `Listener` listens for one program, on a free port of the loopback address."""

    def __init__(self) -> None:
        self._socket = socket.create_server((HOST, 0))
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]

    def accept(self) -> Channel | None:
        """Return a connection that is waiting to be accepted, or None if there is none."""
        try:
            return Channel(self._socket.accept()[0])
        except OSError:
            return None

    def close(self) -> None:
        """Stop listening."""
        self._socket.close()
