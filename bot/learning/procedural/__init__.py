"""A bot's procedural memories: choices that are learned from rewards."""

from bot.learning.procedural.choice import LearnedChoice, Procedural
from bot.learning.procedural.rewards import Reward, all_gains, died, exchange, gains_but_outcome, kills

__all__ = ["LearnedChoice", "Procedural", "Reward", "all_gains", "died", "exchange", "gains_but_outcome", "kills"]
