"""Opens whatever `--map` takes."""

from os import PathLike
from pathlib import Path

from mapdata import Level, load_map
from mapdata.reading.loading import bundled_name


def open_map(name_or_path: str | PathLike[str], seed: int = 0) -> Level:
    """Whatever `mapdata.load_map` takes. A command should tell its user the level's `notes`."""
    return load_map(name_or_path, seed)


def map_file(name_or_path: str | PathLike[str]) -> tuple[str, bytes] | None:
    """The name and content of one file from which `load_map` gives the same level; None for a bundled map."""
    if bundled_name(name_or_path):
        return None
    open_map(name_or_path)
    path = Path(name_or_path).expanduser()
    return path.name, path.read_bytes()
