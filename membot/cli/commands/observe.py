"""This module defines the command `membot observe`."""

from membot.config.schema import Config

SHARED_FLAGS = ("overwrite",)


def observe(config: Config) -> None:
    """Follow a person or a bot through a server's observer port, and record it."""
    from membot.observing.command import run_observe

    print(run_observe(config))
