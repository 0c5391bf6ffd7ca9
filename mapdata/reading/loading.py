"""This module finds a map by its name or path, and passes it to the reader of its format."""

import re
from functools import lru_cache
from importlib.resources import files
from os import PathLike
from os.path import expanduser
from pathlib import Path

from mapdata import BUNDLED
from mapdata.level import Level, MapError
from mapdata.reading import surveyed
from mapdata.reading.navmesh import read_navmesh
from mapdata.reading.yaml_map import read_yaml_map

MAX_BYTES = {".navmesh": 8_000_000, ".yaml": 500_000, ".yml": 500_000}


class UnknownMapError(MapError):
    """An `UnknownMapError` means that a name is neither that of a bundled map nor a file in a map's format."""


def bundled_name(name_or_path: str | PathLike[str]) -> str | None:
    """Return the full name of the bundled map that is meant, if any. Case is ignored, and the prefix is optional."""
    given = name_or_path.strip().lower() if isinstance(name_or_path, str) else None
    return next((name for name in BUNDLED if given in (name.lower(), name.lower().partition("-")[2])), None)


def load(name_or_path: str | PathLike[str], seed: int) -> Level:
    """Load a bundled map or a map's file, as `mapdata.load_map` describes."""
    if name := bundled_name(name_or_path):
        return _read(files("mapdata").joinpath("maps", f"{name}.yaml").read_bytes(), name, None)
    path = Path(expanduser(name_or_path))  # noqa: PTH111 (Path's own raises for a name such as ~old.yaml)
    suffix = path.suffix.lower()
    try:
        data = _content(path) if suffix in MAX_BYTES or path.is_file() else b""
    except OSError as error:
        raise MapError(f"cannot read the map {path}: {error.strerror}") from None
    is_surveyed = surveyed.is_surveyed(data)
    if not is_surveyed and suffix not in MAX_BYTES:
        raise UnknownMapError(
            f"unknown map '{name_or_path}'; use {', '.join(BUNDLED)}, a .yaml file, a .navmesh file "
            "or a file from `membot survey`"
        )
    kind, limit = ("surveyed", surveyed.MAX_BYTES) if is_surveyed else (path.suffix, MAX_BYTES[suffix])
    if len(data) > limit:
        raise MapError(f"{path} is larger than {limit:,} bytes, the limit for a {kind} map; use a smaller map")
    name = re.sub(r"[^A-Za-z0-9_-]", "_", path.stem)[:64]  # it begins every id on the wire
    try:
        return _read_surveyed(data) if is_surveyed else _read(data, name, seed if suffix == ".navmesh" else None)
    except MapError as error:
        raise MapError(f"{path}: {error}") from None


def _content(path: Path) -> bytes:
    """Return a file's bytes, reading no more than is needed to tell that it is too large."""
    with path.open("rb") as file:
        return file.read(surveyed.MAX_BYTES + 1)


@lru_cache(maxsize=8)
def _read(data: bytes, name: str, navmesh_seed: int | None) -> Level:
    """Read a YAML map or a navmesh. The result is cached by content, since a comparison loads its map for each run."""
    return read_yaml_map(data, name) if navmesh_seed is None else read_navmesh(data, name, navmesh_seed)


_read_surveyed = lru_cache(maxsize=4)(surveyed.read_surveyed)
