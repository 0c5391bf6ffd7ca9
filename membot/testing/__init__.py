"""This package has the checks that every built-in bot and memory passes, for you to run on your own."""

from membot.testing.bots import check_bot
from membot.testing.memories import check_memory

__all__ = ["check_bot", "check_memory"]
