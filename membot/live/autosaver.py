"""This module saves a bot's memories to their file while it plays."""

import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import structlog

from membot.errors import FailureError
from memory import Memory, MemoryFile, MemorySaveError, states_of

# A killed process may lose at most ten seconds of learning. Saving this often leaves the other five for the disk.
SAVE_SECONDS = 5.0
LAST_TRIES, LAST_PAUSE_SECONDS = 6, 0.5  # another program may be reading the file, or space may be freed

log = structlog.get_logger()


class Autosaver:
    """An `Autosaver` copies the memories between ticks, and writes them in a thread so that play does not stall.

    Set `unsaved` whenever the memories may have changed, and call `save_if_due` often.
    """

    def __init__(
        self, file: MemoryFile, memories: Mapping[str, Memory], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.unsaved = False
        self._file = file
        self._memories = memories
        self._clock = clock
        self._due = -math.inf
        self._failing = False
        self._writer = ThreadPoolExecutor(1, "membot-saver")
        self._writing: Future[None] | None = None

    def save_if_due(self) -> None:
        """Start a save if there are changes, the last save has ended, and `SAVE_SECONDS` have passed since it began."""
        if self._writing and self._writing.done():
            self._collect()
        if self.unsaved and not self._writing and self._clock() >= self._due:
            self.unsaved, self._due = False, self._clock() + SAVE_SECONDS
            self._writing = self._writer.submit(self._file.save, states_of(self._memories))

    def _collect(self) -> None:
        """Wait for the save under way, and log its result. If it failed, the memories count as unsaved again."""
        writing, self._writing = self._writing, None
        if writing is None:
            return
        try:
            writing.result()
        except MemorySaveError as error:
            if not self._failing:
                log.error("save_failed", cause=str(error), meanwhile="play goes on, and saving will be tried again")
            self.unsaved = self._failing = True
        else:
            (log.info if self._failing else log.debug)("saved", file=str(self._file.path))
            self._failing = False

    def close(self) -> None:
        """Save a last time, with a few tries. Raise `FailureError` if they all fail."""
        self._writer.shutdown()
        self._collect()
        tries = 0
        while self.unsaved:
            tries += 1
            try:
                self._file.save(states_of(self._memories))
            except MemorySaveError as error:
                if tries == LAST_TRIES:
                    raise FailureError(f"{error}, but what was learned since then is lost") from error
                time.sleep(LAST_PAUSE_SECONDS)
            else:
                self.unsaved = False
                log.info("saved", file=str(self._file.path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
