"""This module handles the paths that users give, and chooses names for output that they did not name."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from membot.errors import UsageError


def expand_home(path: str | os.PathLike[str]) -> Path:
    """Return the path with a leading `~` or `~user` expanded. A name such as `~old.rec` stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises if there is no such user)


def check_writable(path: Path, overwrite: bool) -> None:
    """Raise `UsageError` if an output file is a folder, is in a missing folder, or exists without `overwrite`."""
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write to {path}. Name a file in a folder that exists.")
    if path.exists() and not overwrite:
        raise UsageError(f"{path} exists already. Choose another name, or give --overwrite.")


def numbered_paths(stem: str, suffix: str = "") -> Iterator[Path]:
    """Yield paths such as results, results-2 and results-3 without end, for the caller to take the first free one."""
    return (Path(f"{stem}{'' if number == 1 else f'-{number}'}{suffix}") for number in itertools.count(1))
