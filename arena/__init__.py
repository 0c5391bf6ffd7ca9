"""The arena is a game server that speaks GameBots2004, so that bots can play without the real game.

An `Arena` runs one match in lockstep within this process, and `arena.server.Server` serves matches over TCP in real
time. Distances are in Unreal units (uu), angles are in rotation units (65536 to a turn), and times are in game seconds
unless they are said to be real ones.
"""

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
