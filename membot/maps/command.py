"""`membot map` as one call."""

from os import fspath
from pathlib import Path
from typing import Any

from membot.config.schema import Config, load_config
from membot.errors import UsageError
from membot.maps.contents import MapContents, contents_of
from membot.maps.opening import open_map
from memory.files import replacing


def describe_map(
    name_or_path: str | Path | None = None,
    *,
    config: str | Path | None = None,
    overwrite: bool | None = None,
    **options: Any,
) -> MapContents:
    """What a map holds, as `membot map` says it: `print(describe_map("DM-Foundry", png="foundry.png"))`.

    `options` are the keys of the configuration's `map` section, and win over the file `config`.
    """
    given = None if name_or_path is None else fspath(name_or_path)
    return run_map(load_config(config, overwrite=overwrite, map=options | {"map": given}))


def run_map(config: Config) -> MapContents:
    """`describe_map`, from a configuration that is loaded already."""
    name, png = config.map.map, config.map.png
    if name is None:
        raise UsageError("name a map, as in `membot map DM-Foundry`.")
    if png and (png.is_dir() or not png.parent.is_dir() or png.suffix.lower() != ".png"):
        raise UsageError(f"cannot write {png}: name a .png file in a folder that exists.")
    if png and png.exists() and not config.overwrite:
        raise UsageError(f"{png} exists already. Choose another name, or give --overwrite.")
    contents = contents_of(open_map(name, config.map.seed))
    if png:
        from membot.maps.drawing import draw  # matplotlib is slow to import

        with replacing(png) as file:
            draw(contents).savefig(file, format="png", dpi=100)
    return contents
