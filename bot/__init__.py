"""Working memory, navigation, the four behaviours, the built-in bots, and the loop that plays over any link."""

from bot.advancebot import AdvanceBot
from bot.base import Bot
from bot.darwinbot import DarwinBot
from bot.decision import Behaviour, Decision, Why
from bot.enemies import Enemy
from bot.gun import Gun
from bot.items import KnownItem
from bot.learners import MemBot, RandomBot, RLBot, RLBotPlusPlus
from bot.membot_plus import MemBotPlusPlus
from bot.player import Player
from bot.settings import Settings
from bot.tick import Event, Tick

BUILT_IN: dict[str, type[Bot]] = {
    "advancebot": AdvanceBot,
    "randombot": RandomBot,
    "rlbot": RLBot,
    "rlbot++": RLBotPlusPlus,
    "membot": MemBot,
    "darwinbot": DarwinBot,
    "membot++": MemBotPlusPlus,
}

__all__ = [
    "BUILT_IN",
    "AdvanceBot",
    "Behaviour",
    "Bot",
    "Decision",
    "Enemy",
    "Event",
    "Gun",
    "KnownItem",
    "MemBot",
    "MemBotPlusPlus",
    "Player",
    "RLBot",
    "RLBotPlusPlus",
    "RandomBot",
    "Settings",
    "Tick",
    "Why",
]
