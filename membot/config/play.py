"""The keys and flags of `membot play`."""

from typing import Annotated, Literal

from pydantic import Field

from membot.config.fields import (
    BotPort,
    File,
    Help,
    Host,
    Password,
    Port,
    Positive,
    Section,
    Seed,
    Text,
    flag,
)


class PlayConfig(Section):
    bot: Annotated[Text, flag("BOT", "The bot to play.")] = "membot"
    name: Annotated[Text | None, flag("TEXT", "The name on the scoreboard.", "the bot's")] = None
    team: Annotated[
        Literal["red", "blue"] | None, flag("red|blue", "The team to join in a team game.", "the smaller")
    ] = None
    host: Host = "127.0.0.1"
    port: BotPort = 3000
    password: Password = None
    seed: Seed = 0
    memory: Annotated[File | None, flag("FILE", "Load the bot's memories from this file, and save them.")] = None
    trained: Annotated[bool, flag(None, "Start from the shipped memory, unless --memory's file exists.")] = False
    record: Annotated[File | None, flag("FILE", "Record, once in a match; gzipped if the name ends in .gz.")] = None
    seconds: Annotated[Positive | None, flag("N", "Leave after this much wall time.", "never")] = None
    watch: Annotated[bool, flag(None, "Serve a page that shows the match live.")] = False
    watch_port: Annotated[Port | None, flag("N", "Serve that page on this port; implies --watch.", "a free one")] = None
    watch_map: Annotated[Text | None, flag("MAP", "A map file whose floors that page draws; implies --watch.")] = None
    silence_seconds: Annotated[
        float, Field(gt=0, le=3600), Help("Reconnect when the server has been silent this long.")
    ] = 10.0
