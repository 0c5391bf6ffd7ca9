"""A game server that speaks GameBots2004, so that everything runs without the game."""

from arena.lockstep import Arena, ArenaError, Peer
from arena.ports.bot_port import BotConnection
from arena.rules import RULES_VERSION, STEP, FairPlay, Rules

__all__ = ["RULES_VERSION", "STEP", "Arena", "ArenaError", "BotConnection", "FairPlay", "Peer", "Rules"]
