"""This module tracks whose code is running, so that a crash or a hang counts against the right player."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from membot.errors import FailureError

NOBODY = 0
LEFT = "The bot left the match."


class ForfeitError(FailureError):
    """A `ForfeitError` means that a player has stopped playing, although its code raised no exception here."""

    def __init__(self, message: str, status: Literal["crashed", "hung"] = "crashed") -> None:
        super().__init__(message)
        self.status = status


class Blame:
    """A `Blame` records which player's code is running, and which player raised each exception.

    The record is one byte, `mark[0]`. It holds the player's seat plus 1 while its code runs, and `NOBODY` otherwise. If
    a `file` is given, the byte is mapped to it, so that another process can read it after this one has hung or died.
    The outcomes of the trials follow it in that file, one byte each.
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
        """Run the block as the code of the player in `seat`, so that any exception counts against that player."""
        self.mark[0] = seat + 1
        try:
            yield
        except BaseException as error:
            self.note(error)
            raise
        self.mark[0] = NOBODY

    def note(self, error: BaseException) -> None:
        """Record that the player whose code is running has raised `error`."""
        self._raised.append((error, _seat(self.mark[0])))
        self.mark[0] = NOBODY

    def note_outcome(self, trial: int, outcome: int) -> None:
        """Write the outcome of a trial, counted from 1, to the file. This happens before any player is told of it."""
        if self._file:
            with self._file.open("r+b") as stream:
                stream.seek(trial)
                stream.write(b"+" if outcome > 0 else b"-")

    def who_raised(self, error: BaseException) -> int | None:
        """Return the seat of the player that raised `error`, or None if no player's code did."""
        return next((seat for raised, seat in self._raised if raised is error), None)

    def close(self) -> None:
        """Release the file, if there is one."""
        if isinstance(self.mark, mmap.mmap):
            self.mark.close()


def who_was_running(file: Path) -> int | None:
    """Return the seat whose code was running when the process that wrote this `Blame` file ended, if any was."""
    mark = file.read_bytes() if file.exists() else b""
    return _seat(mark[0]) if mark else None


def outcomes_noted(file: Path) -> list[int]:
    """Return the outcomes of the trials that had ended when the process that wrote this `Blame` file ended."""
    return [1 if sign == ord("+") else -1 for sign in (file.read_bytes()[1:] if file.exists() else b"")]


def _seat(mark: int) -> int | None:
    return None if mark == NOBODY else mark - 1
