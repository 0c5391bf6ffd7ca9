"""This package holds everything that plays: the senses, the body, the built-in bots and the loop that runs a bot.

A bot extends `Bot`. It is given a `Tick` and answers with a `Decision`, and it learns from each `Event`. A `Player`
connects it to the lines of a server. `BUILT_IN` gives the class of each built-in bot by its name.
"""

from bot.base import Bot
from bot.builtin.advancebot import AdvanceBot
from bot.builtin.collector import Collector
from bot.builtin.darwinbot import DarwinBot
from bot.builtin.marksman import Marksman
from bot.builtin.membot_plus import MemBotPlusPlus
from bot.builtin.paper import MemBot, RandomBot, RLBot, RLBotPlusPlus
from bot.builtin.veteran import Veteran
from bot.decision import Aim, Behaviour, Decision, FlagBehaviour, OwnBehaviour, Reasons, Why
from bot.gun import Gun
from bot.learning.episodic.episodes import Episodes
from bot.learning.parts import Part
from bot.observer import Observer
from bot.player import Player
from bot.senses.enemies import Enemy
from bot.senses.items import KnownItem
from bot.settings import MatchSettings, Settings
from bot.tick import Event, Tick

BUILT_IN: dict[str, type[Bot]] = {
    "advancebot": AdvanceBot,
    "collector": Collector,
    "veteran": Veteran,
    "marksman": Marksman,
    "randombot": RandomBot,
    "rlbot": RLBot,
    "rlbot++": RLBotPlusPlus,
    "membot": MemBot,
    "darwinbot": DarwinBot,
    "membot++": MemBotPlusPlus,
}
"""`BUILT_IN` gives the class of each built-in bot, by the name that commands know it by."""

__all__ = [
    "BUILT_IN",
    "AdvanceBot",
    "Aim",
    "Behaviour",
    "Bot",
    "Collector",
    "Decision",
    "Enemy",
    "Episodes",
    "Event",
    "FlagBehaviour",
    "Gun",
    "KnownItem",
    "Marksman",
    "MatchSettings",
    "MemBot",
    "MemBotPlusPlus",
    "Observer",
    "OwnBehaviour",
    "Part",
    "Player",
    "RLBot",
    "RLBotPlusPlus",
    "RandomBot",
    "Reasons",
    "Settings",
    "Tick",
    "Veteran",
    "Why",
]
