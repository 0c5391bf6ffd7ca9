"""Writing recordings: both directions of a connection as text."""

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
SEALED = "sealed"  # the header's promise that a whole file ends with the end note
HIDDEN_PASSWORD = "PASSWORD {Password hidden}"


def hide_password(command: str) -> str:
    return HIDDEN_PASSWORD if command[:9].upper() == "PASSWORD " else command


class RecordingFile:
    """A new file of lines, gzipped if its name ends in `.gz`.

    The first write that fails raises RecordingWriteError and ends the file, since one with a gap could not be replayed.
    A file that is overwritten is kept under another name until the new one is whole, and is put back if that fails.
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
        self._attempt(self._text.write, line + "\n")

    def flush(self) -> None:
        self._attempt(self._text.flush)

    def close(self) -> None:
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
        """Returns words that say where the earlier file and the unfinished one now are."""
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
    """Raises the RecordingError that making a RecordingFile would, and changes nothing."""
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
    """Writes lines in the order given, stamped by `clock` (seconds). Gzips if the name ends in `.gz`.

    A `listener` is given each line of the recording as it is made. With no `path`, it is the only one to get them.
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
        self._write(f"{self._clock() - self._start:.3f} < {line}")

    def sent(self, line: str) -> None:
        self._write(f"{self._clock() - self._start:.3f} > {hide_password(line)}")

    def note(self, kind: str, value: object = None) -> None:
        """A metadata line: `# KIND JSON`."""
        self._write(f"# {kind} {json.dumps(value, separators=(',', ':'))}")

    def _write(self, line: str) -> None:
        if self._file:
            self._file.write(line)
        if self._listener:
            self._listener(line)

    def flush(self) -> None:
        if self._file:
            self._file.flush()

    def close(self) -> None:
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
