"""Keeps track of whose code is running, so that a crash or a hang counts against the right side."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from membot.matches.plan import ROLES, Role

NOBODY = 0


class Blame:
    """One byte, `mark[0]`: 1 while the bot's code runs, 2 while its opponent's does, and otherwise NOBODY.

    In a `file`, the byte outlasts a process that hangs or dies.
    """

    def __init__(self, file: Path | None = None) -> None:
        self.mark: bytearray | mmap.mmap = bytearray(1)
        self._raised: list[tuple[BaseException, Role | None]] = []
        if file:
            file.write_bytes(self.mark)
            with file.open("r+b") as stream:
                self.mark = mmap.mmap(stream.fileno(), 1)

    @contextmanager
    def on(self, side: int) -> Iterator[None]:
        """Runs a block of code for a side: 0 is the bot, and 1 its opponent."""
        self.mark[0] = side + 1
        try:
            yield
        except BaseException as error:
            self.note(error)
            raise
        self.mark[0] = NOBODY

    def note(self, error: BaseException) -> None:
        """Puts an exception down to the side that is running."""
        self._raised.append((error, _role(self.mark[0])))
        self.mark[0] = NOBODY

    def who_raised(self, error: BaseException) -> Role | None:
        return next((role for raised, role in self._raised if raised is error), None)

    def close(self) -> None:
        if isinstance(self.mark, mmap.mmap):
            self.mark.close()


def who_was_running(file: Path) -> Role | None:
    """Whose code was running when the process that had this `blame_file` ended."""
    mark = file.read_bytes() if file.exists() else b""
    return _role(mark[0]) if mark else None


def _role(mark: int) -> Role | None:
    return None if mark == NOBODY else ROLES[mark - 1]
