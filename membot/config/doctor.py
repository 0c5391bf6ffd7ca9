"""The keys and flags of `membot doctor`."""

from typing import Annotated

from pydantic import Field

from membot.config.fields import (
    BotPort,
    ControlPort,
    File,
    Help,
    Host,
    Password,
    Port,
    Section,
    flag,
)


class DoctorConfig(Section):
    host: Host = "127.0.0.1"
    port: BotPort = 3000
    control_port: ControlPort = None
    observer_port: Annotated[Port | None, flag("N", "The server's observer port.", "the bot port + 2")] = None
    password: Password = None
    record: Annotated[File | None, flag("FILE", "Where to save the recording.", "a new file here")] = None
    step_seconds: Annotated[float, Field(gt=0, le=3600), Help("How long each check may take.")] = 20.0
