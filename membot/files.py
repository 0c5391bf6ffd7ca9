"""This module chooses names for output that the user did not name."""

import itertools
from collections.abc import Iterator
from pathlib import Path


def numbered_paths(stem: str, suffix: str = "") -> Iterator[Path]:
    """Yield paths such as results, results-2 and results-3 without end, for the caller to take the first free one."""
    return (Path(f"{stem}{'' if number == 1 else f'-{number}'}{suffix}") for number in itertools.count(1))
