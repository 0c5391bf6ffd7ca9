"""This module writes recordings, which hold both directions of a connection as text."""

import errno
import gzip
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self, TextIO

from gamebots_client.errors import RecordingError, RecordingExistsError, RecordingWriteError
from gamebots_client.recordings import notes

FORMAT_VERSION = 2
MAGIC = "# membot-recording"
SEALED = "sealed"  # this key in a header says that the file is complete only if it ends with the end note
HIDDEN_PASSWORD = "PASSWORD {Password hidden}"


def hide_password(command: str) -> str:
    """Return a command's line as it may be recorded, which for `PASSWORD` is without the password."""
    return HIDDEN_PASSWORD if command[:9].upper() == "PASSWORD " else command


class RecordingFile:
    """A `RecordingFile` is a new file of lines, which is gzipped if its name ends in `.gz`.

    The first write that fails raises `RecordingWriteError` and closes the file, since a recording with a gap could not
    be replayed. A file that is being overwritten is kept under another name until the new one is complete, and is put
    back if writing fails.
    """

    def __init__(self, path: Path, *, overwrite: bool = False) -> None:
        self._path, self._target = path, Path(os.path.realpath(path))
        self._earlier: Path | None = None
        try:
            if overwrite and self._target.is_file():
                self._earlier = self._target.replace(self._target.with_name(f".{self._target.name}.replaced"))
            self._text = _open(path, "wt" if overwrite else "xt")
        except OSError as error:
            if self._earlier:
                self._earlier.replace(self._target)
            raise _cannot_create(path, error) from None
        if self._earlier:
            with suppress(OSError):  # the file system may have no modes
                shutil.copymode(self._earlier, self._target)

    def write(self, line: str) -> None:
        """Append one line, adding its line end."""
        self._attempt(self._text.write, line + "\n")

    def flush(self) -> None:
        """Pass what has been written so far to the operating system."""
        self._attempt(self._text.flush)

    def close(self) -> None:
        """Close the file, and delete the earlier one that it replaces."""
        self._attempt(self._text.close)
        if self._earlier:
            self._earlier.unlink(missing_ok=True)

    def _attempt(self, operation: Callable[..., object], *arguments: str) -> None:
        if self._text.closed:
            return
        try:
            operation(*arguments)
        except OSError as error:
            with suppress(OSError):
                self._text.close()
            cure = "raise the limit on a file's size (`ulimit -f`)" if error.errno == errno.EFBIG else "free some space"
            raise RecordingWriteError(
                f"cannot write the recording {self._path}: {error.strerror}; {cure}, or record to another disk"
                + self._put_earlier_back()
            ) from error

    def _put_earlier_back(self) -> str:
        """Restore the file that was being overwritten, and return words that say where both files now are."""
        earlier, self._earlier = self._earlier, None
        if earlier is None:
            return ""
        names = (self._target.with_name(f"{self._target.name}.partial{number}") for number in count(1))
        partial = next(name for name in names if not name.exists())
        try:
            self._target.replace(partial)
            earlier.replace(self._target)
        except OSError:
            return f"; the earlier file is kept as {earlier}"
        return f"; the earlier file is kept, and what was recorded is in {partial}"


def check_recordable(path: Path, *, overwrite: bool = False) -> None:
    """Raise the `RecordingError` that making a `RecordingFile` would raise, if any, without changing a file."""
    try:
        if path.exists() and not overwrite:
            raise FileExistsError
        if path.exists():
            path.open("ab").close()
        if path.is_file() or not path.exists():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise _cannot_create(path, error) from None


class Recorder:
    """A `Recorder` writes the lines of a connection to a file, each with a time stamp and its direction.

    Close it, or use it in a `with` statement, so that the file is marked as complete. Its methods raise
    `RecordingWriteError` if the file can no longer be written.

    Args:
        path: The file to create, which is gzipped if its name ends in `.gz`. With None, only `listener` gets the lines.
        header: The facts to store in the first line, which must be values that JSON can hold.
        clock: A function that returns the time in seconds. Time stamps count from the recorder's creation.
        overwrite: Whether to replace a file that already has this name.
        listener: A function that is given each line of the recording as it is made.

    Raises:
        RecordingExistsError: The file exists, and `overwrite` is false.
        RecordingError: The file cannot be created.
    """

    def __init__(
        self,
        path: Path | None,
        header: Mapping[str, Any],
        clock: Callable[[], float],
        *,
        overwrite: bool = False,
        listener: Callable[[str], None] | None = None,
    ) -> None:
        self._clock = clock
        self._start = clock()
        self._listener = listener
        self._file = None if path is None else RecordingFile(path, overwrite=overwrite)
        self._closed = False
        self._write(f"{MAGIC} {FORMAT_VERSION} {json.dumps({**header, SEALED: True})}")

    def received(self, line: str) -> None:
        """Record a `line` that came from the server, given without its line end."""
        self._write(f"{self._clock() - self._start:.3f} < {line}")

    def sent(self, line: str) -> None:
        """Record a `line` that was sent to the server, given without its line end. A password is left out."""
        self._write(f"{self._clock() - self._start:.3f} > {hide_password(line)}")

    def note(self, kind: str, value: object = None) -> None:
        """Record a note, which is a line `# KIND JSON` that is not part of the protocol.

        Args:
            kind: One word that says what kind of note this is.
            value: What the note holds, which must be a value that JSON can hold.
        """
        self._write(f"# {kind} {json.dumps(value, separators=(',', ':'))}")

    def _write(self, line: str) -> None:
        if self._file:
            self._file.write(line)
        if self._listener:
            self._listener(line)

    def flush(self) -> None:
        """Pass what has been recorded so far to the operating system, so that it survives a crash of this process."""
        if self._file:
            self._file.flush()

    def close(self) -> None:
        """Mark the recording as complete and close its file. Closing it again does nothing."""
        if not self._closed:
            self._closed = True
            self.note(notes.END)
            if self._file:
                self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _open(path: Path, mode: Literal["wt", "xt"]) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, mode, 4, "utf-8", newline="\n")
    return path.open(mode, encoding="utf-8", newline="\n")


def _cannot_create(path: Path, error: OSError) -> RecordingError:
    if isinstance(error, FileExistsError):
        return RecordingExistsError(f"{path} exists already; choose another name")
    return RecordingError(f"cannot record to {path}: {error.strerror}; name a file in a writable folder")
