"""The keys and flags of `membot arena`."""

from typing import Annotated

from pydantic import Field

from mapdata.games import Game
from membot.config.fields import (
    AnyCase,
    ListeningPort,
    Names,
    Password,
    ScaleDamage,
    Section,
    Seed,
    Text,
    flag,
)

GameName = Annotated[Game, AnyCase, flag("GAME", "`deathmatch`, `team-deathmatch` or `capture-the-flag`.")]


class ArenaConfig(Section):
    game: GameName = "deathmatch"
    map: Annotated[
        Text | None, flag("MAP", "The first map: a bundled name or a map file.", "DM-Courtyard, or CTF-Crossing")
    ] = None
    host: Annotated[Text, flag("ADDRESS", "The address to listen on.")] = "127.0.0.1"
    port: Annotated[ListeningPort, flag("N", "The bot port; 0 takes any free one.")] = 3000
    control_port: Annotated[ListeningPort, flag("N", "The control port; 0 takes any free one.")] = 3001
    password: Password = None
    opponent: Annotated[Names, Field(max_length=16), flag("BOT", "A bot that plays in the arena; up to 16.")] = ()
    speed: Annotated[float, Field(ge=0.1, le=50), flag("X", "Times the game's own speed, from 0.1 to 50.")] = 1.0
    cheats: Annotated[bool, flag(None, "Obey the commands that the game counts as cheats, such as ADDINV.")] = False
    seed: Seed = 0
    scale_damage: ScaleDamage = {}
