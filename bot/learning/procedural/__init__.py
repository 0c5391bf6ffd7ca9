"""This package holds a bot's procedural memories, which are choices that it learns from rewards."""

from bot.learning.procedural.choice import LearnedChoice, Procedural
from bot.learning.procedural.rewards import Reward, all_gains, died, exchange, gains_but_outcome, kills

__all__ = ["LearnedChoice", "Procedural", "Reward", "all_gains", "died", "exchange", "gains_but_outcome", "kills"]
