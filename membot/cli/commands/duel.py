"""This module defines the command `membot duel`."""

from membot.config.schema import Config

SHARED_FLAGS = ("preset", "overwrite")


def duel(config: Config) -> None:
    """Play one run in this process, to debug a bot, to watch it, or to fight it yourself."""
    from membot.dueling.command import run_duel

    print(run_duel(config))


def needs_fixed_hash_seed(config: Config) -> bool:
    """Return whether a user's bot plays, whose sets must have the same order as in `compare` or in a rerun."""
    return ".py:" in f"{config.duel.bot} {config.duel.against}".lower()
