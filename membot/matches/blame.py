"""Keeps track of whose code is running, so that a crash or a hang counts against the right side."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from membot.matches.plan import ROLES, Role

NOBODY = 0


class Blame:
    """One byte, `mark[0]`: 1 while the bot's code runs, 2 while its opponent's does, and otherwise NOBODY.

    An exception leaves the byte as it was. In a `file` it also outlasts a process that hangs or dies.
    """

    def __init__(self, file: Path | None = None) -> None:
        self.mark: bytearray | mmap.mmap = bytearray(1)
        if file:
            file.write_bytes(self.mark)
            with file.open("r+b") as stream:
                self.mark = mmap.mmap(stream.fileno(), 1)

    @property
    def role(self) -> Role | None:
        return _role(self.mark[0])

    @contextmanager
    def on(self, side: int) -> Iterator[None]:
        """Runs a block of code for a side: 0 is the bot, and 1 its opponent."""
        self.mark[0] = side + 1
        yield
        self.mark[0] = NOBODY

    def close(self) -> None:
        if isinstance(self.mark, mmap.mmap):
            self.mark.close()


def who_was_running(file: Path) -> Role | None:
    """Whose code was running when the process that had this `blame_file` ended."""
    mark = file.read_bytes() if file.exists() else b""
    return _role(mark[0]) if mark else None


def _role(mark: int) -> Role | None:
    return None if mark == NOBODY else ROLES[mark - 1]
