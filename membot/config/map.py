"""The keys and flags of `membot map`."""

from typing import Annotated

from membot.config.fields import (
    File,
    Section,
    Seed,
    Text,
    argument,
    flag,
)


class MapConfig(Section):
    map: Annotated[Text | None, argument("MAP", "A bundled name, a map file or a recording.")] = None
    png: Annotated[File | None, flag("FILE", "Draw the map in this file.")] = None
    navmesh: Annotated[File | None, flag("FILE", "Write the floors as a .navmesh file, for Pogamut's bots.")] = None
    seed: Seed = 0
