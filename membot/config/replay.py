"""The keys and flags of `membot replay`."""

from typing import Annotated

from pydantic import Field

from membot.config.fields import (
    File,
    Listed,
    Section,
    Text,
    argument,
    flag,
)


class ReplayConfig(Section):
    files: Annotated[
        tuple[File, ...], Listed, argument("FILE", "Recordings, or raw captures of a server's lines.")
    ] = ()
    check: Annotated[bool, flag(None, "Rerun the bot; exit 1 if it decides differently.")] = False
    learn: Annotated[bool, flag(None, "Train a bot's memories on the recordings.")] = False
    bot: Annotated[Text | None, flag("BOT", "The bot to train or to check.", "membot, or the recorded one")] = None
    memory: Annotated[File | None, flag("FILE", "The memory file that --learn adds to, or makes.")] = None
    html: Annotated[File | None, flag("FILE", "Write a page that plays the match.")] = None
    map: Annotated[Text | None, flag("MAP", "A map file whose floors that page draws.")] = None
    csv: Annotated[File | None, flag("FILE", "Write one row a tick of state, decision and reward.")] = None
    as_json: Annotated[bool, Field(alias="json"), flag(None, "Print JSON, one object for each file.")] = False
