"""The keys and flags of `membot observe`."""

from typing import Annotated

from pydantic import Field

from membot.config.fields import File, Help, Host, Password, Port, Positive, Section, Text, flag


class ObserveConfig(Section):
    player: Annotated[Text | None, flag("NAME", "The person or bot to follow, by its name or id.")] = None
    host: Host = "127.0.0.1"
    observer_port: Annotated[Port, flag("N", "The server's observer port.")] = 3002
    password: Password = None
    record: Annotated[File | None, flag("FILE", "Record, once in a match; gzipped if the name ends in .gz.")] = None
    seconds: Annotated[Positive | None, flag("N", "Leave after this much wall time.", "never")] = None
    watch: Annotated[bool, flag(None, "Serve a page that shows the match live.")] = False
    watch_port: Annotated[Port | None, flag("N", "Serve that page on this port; implies --watch.", "a free one")] = None
    watch_map: Annotated[Text | None, flag("MAP", "A map file whose floors that page draws; implies --watch.")] = None
    patience_seconds: Annotated[
        float, Field(ge=0, le=86_400), Help("How long to wait at first for the server and the player.")
    ] = 10.0
