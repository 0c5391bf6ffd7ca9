"""The keys and flags of `membot arena`."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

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


def world_name(name: str) -> str:
    """Checks the name of a world, and returns it. `stock` may be given in any letter case."""
    if not re.fullmatch(r"[\w-]{1,32}", name := name.strip()):
        raise ValueError("a world's name has up to 32 letters, digits, - and _, such as stock or B")
    return "stock" if name.lower() == "stock" else name


WorldName = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AfterValidator(world_name),
    flag("NAME", "`stock` has the game's figures for weapons and items; any other name draws its own."),
]


class ArenaConfig(Section):
    game: GameName = "deathmatch"
    map: Annotated[
        Text | None, flag("MAP", "The first map: a bundled name or a map file.", "DM-Courtyard, or CTF-Crossing")
    ] = None
    host: Annotated[Text, flag("ADDRESS", "The address to listen on.")] = "127.0.0.1"
    port: Annotated[ListeningPort, flag("N", "The bot port; 0 takes any free one.")] = 3000
    control_port: Annotated[ListeningPort, flag("N", "The control port; 0 takes any free one.")] = 3001
    observer_port: Annotated[
        ListeningPort | None, flag("N", "Open the observer port, usually 3002; 0 takes any free one.", "closed")
    ] = None
    password: Password = None
    opponent: Annotated[Names, Field(max_length=16), flag("BOT", "A bot that plays in the arena; up to 16.")] = ()
    speed: Annotated[float, Field(ge=0.1, le=50), flag("X", "Times the game's own speed, from 0.1 to 50.")] = 1.0
    cheats: Annotated[bool, flag(None, "Obey the commands that the game counts as cheats, such as ADDINV.")] = False
    seed: Seed = 0
    world: WorldName = "stock"
    scale_damage: ScaleDamage = {}
