"""Names for output that the user did not name."""

import itertools
from collections.abc import Iterator
from pathlib import Path


def numbered_paths(stem: str, suffix: str = "") -> Iterator[Path]:
    """results, results-2, results-3 and so on. Take the first that can be created."""
    return (Path(f"{stem}{'' if number == 1 else f'-{number}'}{suffix}") for number in itertools.count(1))
