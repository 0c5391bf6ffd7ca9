"""The keys and flags of `membot memory`."""

from typing import Annotated

from pydantic import Field

from membot.config.fields import (
    File,
    Section,
    Text,
    argument,
    flag,
)


class MemoryConfig(Section):
    file: Annotated[
        File | None, argument("FILE", "A memory file, which may be in use, or one run's folder in memories/growth.")
    ] = None
    bot: Annotated[Text | None, flag("BOT", "Read it as this bot of your own.", "the file's own kind")] = None
    all: Annotated[bool, flag(None, "List every rule, fact and episode, in place of the summary.")] = False
    html: Annotated[File | None, flag("PAGE", "Write a page that draws the memories.")] = None
    map: Annotated[Text | None, flag("MAP", "A map file of your own, whose floors that page draws.")] = None
    csv: Annotated[File | None, flag("FOLDER", "Write the memories as tables of numbers.")] = None
    as_json: Annotated[bool, Field(alias="json"), flag(None, "Print JSON.")] = False
