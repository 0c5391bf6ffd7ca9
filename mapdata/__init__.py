"""This package describes maps: their navigation graphs, floors and items, and the catalogue of weapons and pickups.

It also holds the bundled maps. Distances are in Unreal units (uu), of which a player is 88 high, and Z points up. Times
are in game seconds.
"""

from os import PathLike

from mapdata.level import Level, MapError

__all__ = ["BUNDLED", "FLAG_MAPS", "STANDARD_MAPS", "Level", "MapError", "load_map"]

STANDARD_MAPS = ("DM-Courtyard", "DM-Foundry", "DM-Causeway")
"""These are the maps of a comparison that names none: a small flat one, one with two storeys, and an open one."""
FLAG_MAPS = ("CTF-Crossing",)
"""These are the bundled maps that have flag bases, which capture the flag needs."""
BUNDLED = (*STANDARD_MAPS, "DM-Chasm", *FLAG_MAPS)
"""These are the names of all the bundled maps. `DM-Chasm` is large, and has the faults of real maps."""


def load_map(name_or_path: str | PathLike[str], seed: int = 0) -> Level:
    """Load a map, and return it as a `Level`.

    Args:
        name_or_path: The name of a bundled map, in any letter case and with or without its prefix. Or else the path of
            a map's YAML file, a file from `membot survey`, or one of Pogamut's `.navmesh` floors.
        seed: The seed that places the starts and items on a `.navmesh` floor. Other maps ignore it.

    Raises:
        MapError: The map cannot be found or read. The message says why.
    """
    from mapdata.reading.loading import load  # a bot needs only the graph, and should not wait for the readers

    return load(name_or_path, seed)
