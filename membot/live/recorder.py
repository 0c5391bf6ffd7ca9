"""A recorder for live play, where the match matters more than its recording."""

from contextlib import suppress

import structlog

from gamebots_client import Recorder

log = structlog.get_logger()


class LiveRecorder(Recorder):
    """Ends its file at the first failed write, as on a full disk: a recording with a gap could not be replayed."""

    heard = False  # a server has sent a line

    def received(self, line: str) -> None:
        self.heard = True
        super().received(line)

    def _write(self, line: str) -> None:
        try:
            super()._write(line)
        except OSError as error:
            self._abandon(error)
            super()._write(line)  # for the listener

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self._abandon(error)

    def close(self) -> None:
        try:
            super().close()
        except OSError as error:
            self._abandon(error)

    def _abandon(self, error: OSError) -> None:
        file, self._file = self._file, None
        if file:
            log.error("recording_stopped", cause=error.strerror or str(error), kept="what was written until now")
            with suppress(OSError):
                file.close()
