"""Keeps one bot object from playing in two places at once, where it would learn from both as if they were one."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot import Bot
from membot.errors import UsageError

_claims: dict[int, object] = {}  # by the id of each bot that is playing


@contextmanager
def claim(bot: Bot) -> Iterator[Bot]:
    """Reserves the bot for one match until the block ends. Raises UsageError if any thread has reserved it already."""
    ticket = object()
    if _claims.setdefault(id(bot), ticket) is not ticket:  # setdefault is atomic
        raise UsageError(
            f"This {type(bot).__name__} object is already playing, and a bot can follow only one match at a time. "
            "Make a bot for each player, or give its class or name."
        )
    try:
        yield bot
    finally:
        del _claims[id(bot)]
