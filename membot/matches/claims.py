"""This module keeps one bot object from playing two matches at once, which it would learn from as if they were one."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot import Bot
from membot.errors import UsageError

_claims: dict[int, object] = {}  # the keys are the ids of the bots that are playing


@contextmanager
def claim(bot: Bot) -> Iterator[Bot]:
    """Reserve the bot for one match until the block ends. Raise `UsageError` if any thread has reserved it already."""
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
