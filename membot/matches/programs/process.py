"""This module runs a program's process, and keeps what it prints."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from membot.imports import ROOT

KEPT_BYTES = 2**20
# The supervisor finds our packages through sys.path, because the program would inherit a PYTHONPATH.
_SUPERVISOR = (
    f"import sys; sys.path.insert(0, {str(ROOT)!a}); "
    "from membot.matches.programs.supervisor import main; sys.exit(main(sys.argv[1:]))"
)
_ENDING_SECONDS = 10.0


class Process:
    """A `Process` runs a command in `folder`, with no shell. Unless `keep_output`, it prints to our standard error."""

    def __init__(self, words: Sequence[str], keep_output: bool, folder: Path | None = None) -> None:
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", "-c", _SUPERVISOR, *words],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if keep_output else 2,
            stderr=subprocess.STDOUT,
            env=_environment(),
            start_new_session=True,  # it must outlast whatever ends our process group
        )
        self._printed = bytearray()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def output(self) -> str:
        """This is the end of the program's standard output and standard error, up to `KEPT_BYTES`."""
        return self._printed.decode(errors="replace")

    def exit_status(self, patience: float = 0.0) -> int | None:
        """Return the program's exit status, or None if it is still running after `patience` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._supervisor.wait(patience)
        return self._supervisor.returncode

    def end(self) -> None:
        """End the program and its children, and wait until they have gone."""
        assert self._supervisor.stdin
        with suppress(OSError, ValueError), self._supervisor.stdin as pipe:  # it may have ended already
            pipe.write(b"\n")  # closing is not enough if a forked process holds the pipe too
        self.exit_status(_ENDING_SECONDS)
        self._reader.join(1.0)

    def _read(self) -> None:
        if pipe := self._supervisor.stdout:
            with pipe:
                while data := os.read(pipe.fileno(), 2**16):
                    self._printed += data
                    del self._printed[:-KEPT_BYTES]


def _environment() -> dict[str, str]:
    """Return our environment without the server's password. Python is made unbuffered, so that no output is lost."""
    inherited = {name: value for name, value in os.environ.items() if name != "MEMBOT_PASSWORD"}
    return inherited | {"PYTHONUNBUFFERED": "1"}
