"""This module defines the command `membot play`."""

from membot.config.schema import Config

SHARED_FLAGS = ("preset", "overwrite")


def play(config: Config) -> None:
    """Play on a live server, and keep learning across reconnections."""
    from membot.live.playing import run_play

    print(run_play(config))


def needs_fixed_hash_seed(config: Config) -> bool:
    """Return whether a user's bot is to be recorded, whose sets must have the same order in a rerun."""
    return config.play.record is not None and ".py:" in config.play.bot.lower()
