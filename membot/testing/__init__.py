"""The checks that every built-in bot and memory passes, for users to run on their own. Each raises AssertionError."""

from membot.testing.bots import check_bot
from membot.testing.memories import check_memory

__all__ = ["check_bot", "check_memory"]
