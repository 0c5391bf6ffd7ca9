"""A deathmatch server that speaks GameBots2004, so that everything runs without the game."""

from arena.bot_port import BotConnection
from arena.lockstep import Arena, ArenaError, Peer
from arena.rules import RULES_VERSION, STEP, Rules

__all__ = ["RULES_VERSION", "STEP", "Arena", "ArenaError", "BotConnection", "Peer", "Rules"]
