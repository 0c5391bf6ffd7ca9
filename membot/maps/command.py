"""This module provides `membot map` as one Python call."""

from os import fspath
from pathlib import Path
from typing import Any

from membot.config.schema import Config, load_config
from membot.errors import UsageError
from membot.files import check_writable, expand_home
from membot.maps.contents import MapContents, contents_of
from membot.maps.navmesh import navmesh_of
from membot.maps.opening import open_map
from memory.files import replacing, write_atomically


def describe_map(
    name_or_path: str | Path | None = None,
    *,
    config: str | Path | None = None,
    overwrite: bool | None = None,
    **options: Any,
) -> MapContents:
    """Find what a map holds and what in it does not work, as `membot map` does.

    An example is `print(describe_map("DM-Foundry", png="foundry.png"))`.

    Args:
        name_or_path: A bundled map's name, a map file or a recording.
        config: A YAML configuration file. The other arguments override it.
        overwrite: Whether output files that exist already may be replaced.
        **options: Keys of the configuration's `map` section: `png`, `navmesh` and `seed`.

    Returns:
        The findings. Printing them gives the command's report.

    Raises:
        UsageError: No map is named, a key is wrong, or an output file exists already.
        MapError: There is no such map, or the file does not hold one.
    """
    given = None if name_or_path is None else fspath(name_or_path)
    return run_map(load_config(config, overwrite=overwrite, map=options | {"map": given}))


def run_map(config: Config) -> MapContents:
    """Do what `describe_map` does, with a configuration that has been loaded already."""
    name, png, navmesh = config.map.map, config.map.png, config.map.navmesh
    if name is None:
        raise UsageError("Name a map, as in `membot map DM-Foundry`.")
    for output, suffix in (png, ".png"), (navmesh, ".navmesh"):
        if output:
            _check_output(output, suffix, expand_home(name), config.overwrite)
    contents = contents_of(open_map(name, config.map.seed))
    if png:
        from membot.maps.drawing import draw  # matplotlib is slow to import

        with replacing(png) as file:
            draw(contents).savefig(file, format="png", dpi=100)
    if navmesh:
        write_atomically(navmesh, navmesh_of(contents.level, contents.reachable_cells))
    return contents


def _check_output(path: Path, suffix: str, source: Path, overwrite: bool) -> None:
    if path.suffix.lower() != suffix:
        raise UsageError(f"Cannot write to {path}. Name a {suffix} file.")
    if path.exists() and source.exists() and path.samefile(source):
        raise UsageError(f"{path} is the map itself. Give the output another name.")
    check_writable(path, overwrite)
