"""The keys and flags of `membot survey`."""

from typing import Annotated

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
