"""This module defines the command `membot bots`."""

from membot.config.schema import Config

SHARED_FLAGS = ("preset",)


def bots(config: Config) -> None:
    """List the built-in bots, or one bot's keys with their values and meanings."""
    from membot.bots.listing import describe_built_in, describe_keys
    from membot.bots.spec import bot_spec

    print(describe_keys(bot_spec(config.bots.bot, config.settings)) if config.bots.bot else describe_built_in())
