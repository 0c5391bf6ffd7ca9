"""This module splits a stream of bytes into lines, and joins lines into bytes."""

from collections.abc import Iterable

from gamebots_client.errors import LimitError

MAX_LINE_BYTES = 65_536  # the longest real line, a weapon's ITC, has about 3,000


class LineBuffer:
    """A `LineBuffer` joins the pieces in which a server's lines arrive."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[str]:
        """Add received bytes, and return the lines that they complete, leaving out blank ones."""
        lines = (self._partial + data).replace(b"\r", b"\n").split(b"\n")
        if max(map(len, lines)) > MAX_LINE_BYTES:
            raise LimitError(f"the server sent a line of over {MAX_LINE_BYTES:,} bytes")
        self._partial = lines.pop()
        return [line.decode("latin-1") for line in lines if line]


def to_bytes(lines: Iterable[str]) -> bytes:
    """Return the bytes that send these lines. Each ends in CR LF, since the server acts only when it meets a CR."""
    return "".join(f"{line}\r\n" for line in lines).encode("latin-1", "replace")
