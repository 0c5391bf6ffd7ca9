"""This module names the game types, and the bundled maps on which each is played."""

from typing import Literal

from mapdata import BUNDLED, FLAG_MAPS

Game = Literal["deathmatch", "team-deathmatch", "capture-the-flag"]
"""A `Game` is the name of a game type."""


def maps_for(game: Game) -> tuple[str, ...]:
    """Return the names of the bundled maps for a `game`. The first is its default."""
    return tuple(name for name in BUNDLED if (name in FLAG_MAPS) == (game == "capture-the-flag"))
