"""The games, and the bundled maps on which each is played."""

from typing import Literal

from mapdata import BUNDLED, FLAG_MAPS

Game = Literal["deathmatch", "team-deathmatch", "capture-the-flag"]


def maps_for(game: Game) -> tuple[str, ...]:
    """The first is the game's default."""
    return tuple(name for name in BUNDLED if (name in FLAG_MAPS) == (game == "capture-the-flag"))
