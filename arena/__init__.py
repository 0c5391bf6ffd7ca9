"""A game server that speaks GameBots2004, so that everything runs without the game."""

from arena.equipment.figures import STOCK, WorldFigures, draw_world
from arena.lockstep import Arena, ArenaError, Peer
from arena.ports.bot_port import BotConnection
from arena.rules import RULES_VERSION, STEP, FairPlay, Rules

__all__ = [
    "RULES_VERSION",
    "STEP",
    "STOCK",
    "Arena",
    "ArenaError",
    "BotConnection",
    "FairPlay",
    "Peer",
    "Rules",
    "WorldFigures",
    "draw_world",
]
