"""This module replaces files atomically: after a crash or a power cut, either the old file or the new one is whole."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_TRIES, _PAUSE_SECONDS = 10, 0.05
_NO_SPACE = "free some space, or write to another disk"
_CURES = {
    errno.ENOSPC: _NO_SPACE,
    errno.EDQUOT: _NO_SPACE,
    errno.EFBIG: "raise the limit on a file's size (`ulimit -f`), or write to another disk",
    errno.EACCES: "name a file in a writable folder, and close any program that holds the file",
    errno.EIO: "check the disk, or write to another",
}


class WriteError(OSError):
    """A `WriteError` says that a file could not be written, with the cause and the cure. `errno` is the cause's."""

    def __str__(self) -> str:
        return f"cannot write {self.filename}: {explain(self)}"


def explain(error: OSError) -> str:
    """Return a phrase that says why a write failed, and what the user can do about it."""
    return f"{error.strerror}; {_CURES.get(error.errno or 0, 'name a file in a writable folder')}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError in the block, which writes `path`, into a `WriteError` that names that file."""
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(error.errno, error.strerror or str(error), str(path)) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file beside `path`, which takes its place if the block ends without an error.

    If a write fails, `WriteError` is raised, the temporary file is removed, and any earlier file is unchanged.
    """
    target = Path(os.path.realpath(path))  # this keeps a symbolic link, and allows the block to change the folder
    draft = target.with_name(f".{target.name}.saving")
    try:
        with writing(path):
            if target.exists() and not target.is_file():  # a device must not be replaced
                raise OSError(errno.EINVAL, "it is not a plain file")
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there is no earlier file, or the file system has no modes
                shutil.copymode(target, draft)
            _replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Windows cannot open a folder to flush it
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file at `path` by `content`, so that it is never left half written."""
    with replacing(path) as file:
        file.write(content)


def _replace(draft: Path, path: Path) -> None:
    """Rename `draft` to `path`, with retries. Windows refuses while another program reads the file."""
    for _ in range(_TRIES - 1):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(_PAUSE_SECONDS)
    draft.replace(path)
