"""Capture the flag between bots that share nothing with the built-in ones' roles."""

from bot import Bot
from mapdata import load_map

RED_BASE, BLUE_BASE = (base.location for base in load_map("CTF-Crossing").bases)


class Runner(Bot):
    """Fetches the other team's flag again and again, and never shoots."""

    def decide(self, tick):
        me = tick.batch.me
        carrying = any(flag.holder == me.bot_id for flag in tick.batch.flags)
        return tick.navigator.go_to((RED_BASE, BLUE_BASE)[me.team if carrying else 1 - me.team])


class Idle(Bot):
    def decide(self, tick):
        return []
