"""Navigation graphs, paths, floors, items and weapons; the bundled maps."""

from os import PathLike

from mapdata.level import Level, MapError

__all__ = ["BUNDLED", "FLAG_MAPS", "STANDARD_MAPS", "Level", "MapError", "load_map"]

STANDARD_MAPS = ("DM-Courtyard", "DM-Foundry", "DM-Causeway")  # small and flat; stacked floors; open
"""The maps of a comparison that names none."""
FLAG_MAPS = ("CTF-Crossing",)
BUNDLED = (*STANDARD_MAPS, "DM-Chasm", *FLAG_MAPS)  # DM-Chasm is large, with the faults of real maps


def load_map(name_or_path: str | PathLike[str], seed: int = 0) -> Level:
    """A bundled map, a map's YAML file, or a .navmesh floor whose starts and items are placed by `seed`."""
    from mapdata.reading.loading import load  # a bot needs only the graph, and should not wait for the readers

    return load(name_or_path, seed)
