"""This module tracks the latest evidence of where a hidden enemy is."""

import math
from typing import NamedTuple

from bot.tick import Tick
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import RADIUS

_OWN_PICKUP = 250.0  # the sound of an item taken within this distance comes from the bot itself


class Clue(NamedTuple):
    """A `Clue` is a location at which the enemy is known to have been, with the game time at which it was there."""

    location: Vec
    time: float


class Clues:
    """`Clues` locates the enemy by sightings, by its sounds and shots, and by the sounds of the items that it takes."""

    def __init__(self) -> None:
        self._clue: Clue | None = None

    def latest(self, tick: Tick) -> Clue | None:
        """Return the latest clue, or None if there has been none since the enemy died. Call it on every tick."""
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
