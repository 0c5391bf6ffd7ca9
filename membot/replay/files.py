"""This module checks the files that `membot replay` reads and writes, before time is spent on any of them."""

import os
from collections.abc import Iterable
from pathlib import Path

from gamebots_client import Recording, RecordingError
from membot.errors import UsageError
from membot.files import check_writable

File = str | os.PathLike[str]


def recordings_at(paths: File | Iterable[File | Recording]) -> list[Recording]:
    """Open one recording or several. Raise one `RecordingError` that names every file that cannot be read."""
    recordings, faults = [], []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        try:
            recordings.append(path if isinstance(path, Recording) else Recording(path))
        except RecordingError as error:
            faults.append(str(error))
    if len(faults) > 1:
        faults.insert(0, f"{len(faults)} files cannot be read:")
    if faults:
        raise RecordingError("\n  ".join(faults))
    return recordings


def check_output(path: Path, sources: Iterable[Recording], overwrite: bool) -> None:
    """Raise `UsageError` if `path` is one of the recordings, or if `check_writable` refuses it."""
    if path.exists() and any(path.samefile(source.path) for source in sources):
        raise UsageError(f"{path} is the recording itself. Give the output another name.")
    check_writable(path, overwrite)
