"""Writing recordings: both directions of a connection as text."""

import gzip
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TextIO

from gamebots_client.errors import RecordingError

FORMAT_VERSION = 1
MAGIC = "# membot-recording"
END_NOTE = "end"
SEALED = "sealed"  # the header's promise that a whole file ends with that note
HIDDEN_PASSWORD = "PASSWORD {Password hidden}"


def hide_password(command: str) -> str:
    return HIDDEN_PASSWORD if command[:9].upper() == "PASSWORD " else command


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
        self._file = None if path is None else _create(path, overwrite)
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
            self._file.write(line + "\n")
        if self._listener:
            self._listener(line)

    def flush(self) -> None:
        if self._file:
            self._file.flush()

    def close(self) -> None:
        if self._file and not self._file.closed:
            with self._file:
                self.note(END_NOTE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _create(path: Path, overwrite: bool) -> TextIO:
    try:
        if path.suffix.lower() == ".gz":
            return gzip.open(path, "wt" if overwrite else "xt", 4, "utf-8", newline="\n")
        return path.open("w" if overwrite else "x", encoding="utf-8", newline="\n")
    except FileExistsError:
        raise RecordingError(f"{path} exists already; choose another name, or give --overwrite") from None
    except OSError as error:
        raise RecordingError(f"cannot record to {path}: {error.strerror}") from None
