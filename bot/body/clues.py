"""The latest sign of where a hidden enemy is."""

import math
from typing import NamedTuple

from bot.tick import Tick
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import RADIUS

_OWN_PICKUP = 250.0  # the sound of an item taken this near is the bot's own doing


class Clue(NamedTuple):
    location: Vec
    time: float


class Clues:
    """Follows the enemy by its sightings, its sounds, its shots, and the sounds of the items that it takes."""

    def __init__(self) -> None:
        self._clue: Clue | None = None

    def latest(self, tick: Tick) -> Clue | None:
        """None if there has been no sign since it died. Ask on every tick."""
        clue, last, now = self._clue, tick.last_enemy, tick.time
        if clue and (now < clue.time or any(type(message) is m.Killed for message in tick.messages)):
            clue = None
        if last and (clue is None or last.time > clue.time):
            clue = Clue(last.location, last.time)
        if tick.enemy is None:
            for sound in tick.sounds if tick.batch.pickup_noises else ():
                if sound.pickup and math.dist(sound.location, tick.location) > _OWN_PICKUP:
                    clue = Clue(sound.location, now)
            for shot in tick.batch.projectiles:  # its origin is where the shooter is now
                if any(shot.origin) and math.dist(shot.origin, tick.location) > RADIUS:
                    clue = Clue(shot.origin, now)
        self._clue = clue
        return clue
