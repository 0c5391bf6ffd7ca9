"""This module has the recorder for live play, where a failure to record must not end the match."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import structlog

from gamebots_client import Recorder, RecordingError, RecordingExistsError, RecordingWriteError
from gamebots_client.recordings.writer import RecordingFile, check_recordable
from membot.errors import UsageError

log = structlog.get_logger()


class LiveRecorder(Recorder):
    """A `LiveRecorder` holds its lines back until `keep` is called, so that a failed join makes or replaces no file.

    A write that fails ends the file and is logged. Play goes on, and `listener` still gets every line.
    """

    def __init__(
        self,
        path: Path | None,
        header: Mapping[str, Any],
        *,
        overwrite: bool = False,
        listener: Callable[[str], None] | None = None,
    ) -> None:
        if path:
            try:
                check_recordable(path, overwrite=overwrite)
            except RecordingExistsError as error:
                raise UsageError(f"{error}, or give --overwrite.") from None
        self.problem = ""  # why the file is not whole
        self._path, self._overwrite, self._watcher = path, overwrite, listener
        self._held: list[str] | None = [] if path else None
        self._first_received: int | None = None  # its index among the held lines
        self._output: RecordingFile | None = None
        super().__init__(None, header, time.monotonic, listener=self._take)

    @property
    def heard(self) -> bool:
        """Return whether any of the lines that were held back came from a server."""
        return self._first_received is not None

    def received(self, line: str) -> None:
        """Record a line from the server."""
        if self._held is not None and not self.heard:
            self._first_received = len(self._held)
        super().received(line)

    def forget_failed_join(self) -> None:
        """Drop the held lines of a failed join, which would otherwise pile up over days of retrying."""
        if self._held is not None:
            del self._held[len(self._held) if self._first_received is None else self._first_received :]
            self._first_received = None

    def keep(self) -> None:
        """Make the file and write the held lines to it, unless that has been done."""
        held, self._held = self._held, None
        if held is not None and self._path:
            try:
                self._output = RecordingFile(self._path, overwrite=self._overwrite)
            except RecordingError as error:
                self._stop(error)
            self._attempt(lambda file: file.write("\n".join(held)))

    def flush(self) -> None:
        """Write what is buffered to the file."""
        self._attempt(RecordingFile.flush)

    def close(self) -> None:
        """End the recording, and close its file."""
        super().close()
        self._attempt(RecordingFile.close)

    def _take(self, line: str) -> None:
        if self._held is not None:
            self._held.append(line)
        self._attempt(lambda file: file.write(line))
        if self._watcher:
            self._watcher(line)

    def _attempt(self, operation: Callable[[RecordingFile], None]) -> None:
        try:
            if self._output:
                operation(self._output)
        except RecordingWriteError as error:
            self._stop(error)

    def _stop(self, error: Exception) -> None:
        self.problem = str(error)
        log.error("recording_stopped", cause=self.problem, kept="what was written until now")
