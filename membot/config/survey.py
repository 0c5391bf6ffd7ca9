"""The keys and flags of `membot survey`."""

from typing import Annotated

from pydantic import Field

from mapdata.body import LEAST_GRAVITY, MOST_GRAVITY
from membot.config.fields import (
    BotPort,
    File,
    Host,
    Password,
    Section,
    flag,
)


class SurveyConfig(Section):
    host: Host = "127.0.0.1"
    port: BotPort = 3000
    password: Password = None
    out: Annotated[File | None, flag("FILE", "The map file to write.")] = None
    gravity: Annotated[
        Annotated[float, Field(ge=LEAST_GRAVITY, le=MOST_GRAVITY)] | None,
        flag("G", "The copy's downward gravity; the game's is 950.", "as the server's export shows it"),
    ] = None
