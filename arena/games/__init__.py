"""This package has the game types, each of which implements `arena.world.match.GameType`."""

from arena.games.capture_the_flag import CaptureTheFlag
from arena.games.deathmatch import Deathmatch
from arena.games.team_deathmatch import TeamDeathmatch
from mapdata.games import Game

GAME_TYPES: dict[Game, type[Deathmatch]] = {
    "deathmatch": Deathmatch,
    "team-deathmatch": TeamDeathmatch,
    "capture-the-flag": CaptureTheFlag,
}
