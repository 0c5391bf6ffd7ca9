"""Sockets on the loopback address that carry lines to and from a program, and never wait for it."""

import socket
from collections.abc import Sequence
from contextlib import suppress

from arena.server import MAX_LINE_BYTES, MAX_UNSENT_BYTES, acknowledge_at_once
from gamebots_client.framing import to_bytes

HOST = "127.0.0.1"
_READ_BYTES = 16_384  # in one step
_SEND_BUFFER_BYTES = 16_384  # small, so that it soon shows when the program has stopped reading


class ChannelError(Exception):
    """The program has passed a limit; the text says what it did."""


class Channel:
    """One connection that the program has made."""

    def __init__(self, accepted: socket.socket) -> None:
        self.open = True  # until the program closes it
        self.reading = True  # the system took some of the lines that last waited, so the program's buffer is not full
        self._socket = accepted
        self._unsent, self._unread = bytearray(), b""
        accepted.setblocking(False)
        accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        accepted.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)

    def read(self) -> list[str]:
        """The commands that have arrived."""
        data = b""
        try:
            while self.open and len(data) < _READ_BYTES:
                data += (part := self._socket.recv(_READ_BYTES))
                self.open = bool(part)
                acknowledge_at_once(self._socket)  # which may release more
        except BlockingIOError:
            pass
        except OSError:
            self.open = False
        *commands, self._unread = (self._unread + data).split(b"\r")  # as in the game, only CR ends a command
        if len(self._unread) > MAX_LINE_BYTES:
            raise ChannelError(f"sent over {MAX_LINE_BYTES:,} bytes with no CR")
        return [command.removeprefix(b"\n").decode("latin-1") for command in commands]

    def send(self, lines: Sequence[str]) -> None:
        """Sends what the system will take, and keeps the rest for the next call."""
        self._unsent += to_bytes(lines)
        waiting = len(self._unsent)
        with suppress(OSError):  # it is full, or else broken, which the next read will show
            while self._unsent:
                del self._unsent[: self._socket.send(self._unsent[: 2**16])]
            acknowledge_at_once(self._socket)
        self.reading = len(self._unsent) < waiting or not waiting
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise ChannelError("stopped reading the server's lines")

    def close(self) -> None:
        self._socket.close()


class Listener:
    """A free port for one program."""

    def __init__(self) -> None:
        self._socket = socket.create_server((HOST, 0))
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]

    def accept(self) -> Channel | None:
        """A connection that is waiting, if there is one."""
        try:
            return Channel(self._socket.accept()[0])
        except OSError:
            return None

    def close(self) -> None:
        self._socket.close()
