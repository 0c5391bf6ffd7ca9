"""Finds a map by name or path, and hands it to the reader of its format."""

import re
from functools import lru_cache
from importlib.resources import files
from os import PathLike
from pathlib import Path

from mapdata import BUNDLED
from mapdata.level import Level, MapError
from mapdata.reading.navmesh import read_navmesh
from mapdata.reading.yaml_map import read_yaml_map

MAX_BYTES = {".navmesh": 8_000_000, ".yaml": 500_000, ".yml": 500_000}


def bundled_name(name_or_path: str | PathLike[str]) -> str | None:
    """The bundled map that is meant, if one is. Case is ignored, and the prefix may be left off."""
    given = name_or_path.strip().lower() if isinstance(name_or_path, str) else None
    return next((name for name in BUNDLED if given in (name.lower(), name.lower().partition("-")[2])), None)


def load(name_or_path: str | PathLike[str], seed: int) -> Level:
    if name := bundled_name(name_or_path):
        return _read(files("mapdata").joinpath("maps", f"{name}.yaml").read_bytes(), name, None)
    path = Path(name_or_path).expanduser()
    limit = MAX_BYTES.get(path.suffix.lower())
    if limit is None:
        raise MapError(f"unknown map '{name_or_path}'; use {', '.join(BUNDLED)}, a .yaml file or a .navmesh file")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise MapError(f"cannot read the map {path}: {error.strerror}") from None
    if len(data) > limit:
        raise MapError(f"{path}: larger than {limit:,} bytes, the limit for a {path.suffix} map")
    name = re.sub(r"[^A-Za-z0-9_-]", "_", path.stem)[:64]  # it begins every id on the wire
    try:
        return _read(data, name, seed if path.suffix.lower() == ".navmesh" else None)
    except MapError as error:
        raise MapError(f"{path}: {error}") from None


@lru_cache(maxsize=8)
def _read(data: bytes, name: str, navmesh_seed: int | None) -> Level:
    """Cached by content, since a comparison loads its map once a run."""
    return read_yaml_map(data, name) if navmesh_seed is None else read_navmesh(data, name, navmesh_seed)
