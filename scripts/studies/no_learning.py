"""The baseline for what membot++ gains by learning."""

from bot import Event, MemBotPlusPlus


class NoLearning(MemBotPlusPlus):
    """membot++ with memories that stay empty. Unlike `learning=false`, it still explores, and so tries every option."""

    def learn(self, event: Event) -> None:
        """Learns nothing."""
