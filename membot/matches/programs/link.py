"""Carries lines between a connection of the arena and a program's socket."""

import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from arena.server import MAX_LINE_BYTES, MAX_UNSENT_BYTES
from gamebots_client.framing import to_bytes
from membot.bots.program import Program
from membot.matches.blame import ForfeitError
from membot.matches.programs.process import Process

JOIN_SECONDS = 60.0  # a Java program on a busy machine needs many seconds to start
_HOST = "127.0.0.1"
_READ_BYTES = 16_384  # in one step
_EXIT_SECONDS = 3.0  # from closing its socket to having an exit status


class ProgramLink:
    """Starts a program, with a loopback port to itself: whoever joins there is that program, whatever its name.

    `receive` never waits for it, and raises ForfeitError once it has gone.
    """

    def __init__(self, program: Program, keep_output: bool = True) -> None:
        self._command = program.command
        self._listener = socket.create_server((_HOST, 0))
        self._listener.setblocking(False)
        self._socket: socket.socket | None = None
        self._unsent, self._unread = bytearray(), b""
        try:
            self.process = Process(program.words(_HOST, self._listener.getsockname()[1]), keep_output)
        except BaseException:
            self._listener.close()
            raise
        self._started = time.monotonic()

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Returns the commands that had arrived, and then sends the lines."""
        self._unsent += to_bytes(lines)
        if len(self._unsent) > MAX_UNSENT_BYTES:
            raise self.error("stopped reading the server's lines", "hung")
        link = self._socket or self._accept()
        if link is None:
            return []
        data = self._read(link)
        with suppress(OSError):  # it is full, or else broken, which the next read will show
            while self._unsent:
                del self._unsent[: link.send(self._unsent[: 2**16])]
        *commands, self._unread = (self._unread + data).split(b"\r")  # as in the game, only CR ends a command
        if len(self._unread) > MAX_LINE_BYTES:
            raise self.error(f"sent over {MAX_LINE_BYTES:,} bytes with no CR")
        return [command.removeprefix(b"\n").decode("latin-1") for command in commands]

    def error(self, what: str, status: Literal["crashed", "hung"] = "crashed") -> ForfeitError:
        """An error that says what the program did, and what it last printed."""
        last_lines = "".join(f"\n  {line[:300]}" for line in self.process.output.strip().splitlines()[-10:])
        printed = last_lines and f" It last printed:{last_lines}"
        return ForfeitError(f"The program `{self._command}` {what}.{printed}", status)

    def close(self) -> None:
        self.process.end()  # first, so that it prints no complaint about the connection
        self._listener.close()
        if self._socket:
            self._socket.close()

    def _read(self, link: socket.socket) -> bytes:
        try:
            data = link.recv(_READ_BYTES)
        except BlockingIOError:
            return b""
        except OSError:
            data = b""
        if not data:
            status = self.process.exit_status(_EXIT_SECONDS)
            raise self.error("closed its connection" if status is None else f"ended with status {status}")
        return data

    def _accept(self) -> socket.socket | None:
        try:
            self._socket, _ = self._listener.accept()
        except OSError:
            if (status := self.process.exit_status()) is not None:
                self.process.end()
                raise self.error(f"ended with status {status} before it connected") from None
            if time.monotonic() - self._started > JOIN_SECONDS:
                raise self.error(f"did not connect to {{host}}:{{port}} in {JOIN_SECONDS:g} s", "hung") from None
            return None
        self._listener.close()
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._socket
