"""Replacing a file so that, whenever the program or the machine stops, the old one or the new one is there whole."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_TRIES, _PAUSE_SECONDS = 10, 0.05


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft beside `path`, which takes its place if the block ends without an error."""
    draft = path.with_name(f".{path.name}.saving")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no earlier file, or the file system has no modes
            shutil.copymode(path, draft)
        _replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Windows cannot open a folder to flush it
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program reads the file, which seldom lasts."""
    for _ in range(_TRIES - 1):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(_PAUSE_SECONDS)
    draft.replace(path)
