"""The keys and flags of `membot bots`."""

from typing import Annotated

from membot.config.fields import (
    Section,
    Text,
    argument,
)


class BotsConfig(Section):
    bot: Annotated[Text | None, argument("BOT", "The bot whose keys to list.", "list the built-in bots")] = None
