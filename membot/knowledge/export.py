"""This module writes a memory's page and tables. It replaces no file unless it is asked to."""

import os
from pathlib import Path

from membot.errors import UsageError
from membot.knowledge.growth import Series, open_series
from memory.files import write_atomically, writing

PathLike = str | os.PathLike[str]


def export_memory(
    memory: PathLike | Series,
    html: PathLike | None = None,
    csv: PathLike | None = None,
    *,
    map: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write a page and tables that show what a memory file holds, as `membot memory` does.

    Args:
        memory: A memory file, or the folder of one run in a comparison's `memories/growth`.
        html: The page to write, if any.
        csv: The folder in which to write the tables, if any.
        map: A map whose floors the page draws under the episodes. A bundled map is found without it.
        overwrite: Whether existing files may be replaced.

    Returns:
        The paths of the files that were written.

    Raises:
        UsageError: One of the files exists and `overwrite` is false, or a path is unsuitable. Nothing is written then.
    """
    series, files = memory if isinstance(memory, Series) else open_series(memory), {}
    if html is not None:
        from membot.knowledge.page import render_page
        from membot.maps.opening import open_map

        if not Path(html).parent.is_dir():
            raise UsageError(f"Cannot write to {html}. Name a file in a folder that exists.")
        files[Path(html)] = render_page(series, open_map(map) if map else None).encode(errors="replace")
    if csv is not None:
        from membot.knowledge.tables import tables_of

        if Path(csv).exists() and not Path(csv).is_dir():
            raise UsageError(f"{csv} is a file. --csv writes several tables, so give it a folder.")
        if not (tables := tables_of(series)):
            raise UsageError("These memories hold no category, rule or episode, so there is no table to write.")
        files |= {Path(csv, name): content for name, content in tables.items()}
    for path in filter(Path.exists, files):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name a file.")
        if any(path.samefile(source) for source in series.files.values()):
            raise UsageError(f"{path} is the memory file itself. Give the output another name.")
        if not overwrite:
            raise UsageError(f"{path} exists already. Choose another name, or give --overwrite.")
    for path, content in files.items():
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return list(files)
