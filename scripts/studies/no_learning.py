"""This module has the baseline that shows what membot++ gains by learning."""

from bot import Event, MemBotPlusPlus


class NoLearning(MemBotPlusPlus):
    """This bot is membot++ with memories that stay empty.

    Unlike a bot with `learning=false`, it still explores, and so tries every option.
    """

    def learn(self, event: Event) -> None:
        """Ignore the event."""
