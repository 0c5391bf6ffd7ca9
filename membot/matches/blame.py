"""Keeps track of whose code is running, so that a crash or a hang counts against the right player."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from membot.errors import FailureError

NOBODY = 0
LEFT = "The bot left the match."


class ForfeitError(FailureError):
    """A player has stopped playing, though its code raised nothing here. The text says how."""

    def __init__(self, message: str, status: Literal["crashed", "hung"] = "crashed") -> None:
        super().__init__(message)
        self.status = status


class Blame:
    """One byte, `mark[0]`: while a player's code runs, its seat plus 1, and otherwise NOBODY.

    In a `file`, the byte outlasts a process that hangs or dies. So do the outcomes of the trials, a byte each, which
    follow it there.
    """

    def __init__(self, file: Path | None = None) -> None:
        self.mark: bytearray | mmap.mmap = bytearray(1)
        self._raised: list[tuple[BaseException, int | None]] = []
        self._file = file
        if file:
            file.write_bytes(self.mark)
            with file.open("r+b") as stream:
                self.mark = mmap.mmap(stream.fileno(), 1)

    @contextmanager
    def on(self, seat: int) -> Iterator[None]:
        """Runs a block of code for the player in that seat."""
        self.mark[0] = seat + 1
        try:
            yield
        except BaseException as error:
            self.note(error)
            raise
        self.mark[0] = NOBODY

    def note(self, error: BaseException) -> None:
        """Puts an exception down to the player that is running."""
        self._raised.append((error, _seat(self.mark[0])))
        self.mark[0] = NOBODY

    def note_outcome(self, trial: int, outcome: int) -> None:
        """Keeps the outcome of a trial, counted from 1, before any player has heard of it."""
        if self._file:
            with self._file.open("r+b") as stream:
                stream.seek(trial)
                stream.write(b"+" if outcome > 0 else b"-")

    def who_raised(self, error: BaseException) -> int | None:
        return next((seat for raised, seat in self._raised if raised is error), None)

    def close(self) -> None:
        if isinstance(self.mark, mmap.mmap):
            self.mark.close()


def who_was_running(file: Path) -> int | None:
    """The seat whose code was running when the process that had this `blame_file` ended."""
    mark = file.read_bytes() if file.exists() else b""
    return _seat(mark[0]) if mark else None


def outcomes_noted(file: Path) -> list[int]:
    """Returns the outcomes of the trials that had ended when the process that had this `blame_file` did."""
    return [1 if sign == ord("+") else -1 for sign in (file.read_bytes()[1:] if file.exists() else b"")]


def _seat(mark: int) -> int | None:
    return None if mark == NOBODY else mark - 1
