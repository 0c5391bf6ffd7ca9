"""Writing recordings: both directions of a connection as text."""

import gzip
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TextIO

from gamebots_client.errors import RecordingError

FORMAT_VERSION = 1
MAGIC = "# membot-recording"
HIDDEN_PASSWORD = "PASSWORD {Password hidden}"


def hide_password(command: str) -> str:
    return HIDDEN_PASSWORD if command[:9].upper() == "PASSWORD " else command


class Recorder:
    """Writes lines in the order given, stamped by `clock` (seconds). Gzips if the name ends in `.gz`."""

    def __init__(
        self, path: Path, header: Mapping[str, Any], clock: Callable[[], float], *, overwrite: bool = False
    ) -> None:
        self._clock = clock
        self._start = clock()
        self._file: TextIO
        try:
            if path.suffix.lower() == ".gz":
                self._file = gzip.open(path, "wt" if overwrite else "xt", 4, "utf-8", newline="\n")  # noqa: SIM115
            else:
                self._file = path.open("w" if overwrite else "x", encoding="utf-8", newline="\n")
        except FileExistsError:
            raise RecordingError(f"{path} exists already; choose another name, or give --overwrite") from None
        except OSError as error:
            raise RecordingError(f"cannot record to {path}: {error.strerror}") from None
        self._write(f"{MAGIC} {FORMAT_VERSION} {json.dumps(header)}")

    def received(self, line: str) -> None:
        self._write(f"{self._clock() - self._start:.3f} < {line}")

    def sent(self, line: str) -> None:
        self._write(f"{self._clock() - self._start:.3f} > {hide_password(line)}")

    def note(self, kind: str, value: object = None) -> None:
        """A metadata line: `# KIND JSON`."""
        self._write(f"# {kind} {json.dumps(value, separators=(',', ':'))}")

    def _write(self, line: str) -> None:
        self._file.write(line + "\n")

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
