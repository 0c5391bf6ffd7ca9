"""Navigation graphs, paths, floors, items and weapons; the bundled maps."""

from os import PathLike

from mapdata.level import Level, MapError

__all__ = ["BUNDLED", "Level", "MapError", "load_map"]

BUNDLED = ("DM-Courtyard", "DM-Foundry", "DM-Causeway")  # small and flat; stacked floors; large


def load_map(name_or_path: str | PathLike[str], seed: int = 0) -> Level:
    """A bundled map, a map's YAML file, or a .navmesh floor whose starts and items are placed by `seed`."""
    from mapdata.reading.loading import load  # a bot needs only the graph, and should not wait for the readers

    return load(name_or_path, seed)
