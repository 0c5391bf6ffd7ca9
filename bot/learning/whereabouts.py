"""Where a hidden enemy is likely to appear, by the episodes in which it was in sight from about here."""

import math
from typing import NamedTuple

import numpy as np

from bot.body.clues import Clue, Clues
from bot.learning.episodes import Episodes
from bot.tick import Tick
from gamebots_client import Vec
from gamebots_client.wire import ORIGIN
from memory import Between, Near

_CLUE_SECONDS = 4.0  # for which a clue by itself says where the enemy is
_FRESH_SECONDS = 0.8  # a clue this fresh needs no help
_REVIEW_SECONDS = 0.45
_SIGHTINGS = 64  # the most that are recalled
_AHEAD_SECONDS = 0.35  # the cue is the place that the bot will have reached by then
_NEAR, _SAME_FLOOR = 250.0, 200.0
_SPREAD = 300.0  # how far from a clue the enemy is likely to be at once, and how much farther with each second
_LEAST_WEIGHT = 0.05


class Expectation(NamedTuple):
    """Where the enemy is likely to be, and where to look. With no episode, both are the latest clue."""

    place: Vec
    look_at: Vec
    appears: tuple[float, float] | None = None  # at this distance, and this height over the bot
    episode: int | None = None  # the one that counted most


class Whereabouts:
    """Goes by the latest clue alone, if it is given no episodes."""

    def __init__(self, episodes: Episodes | None) -> None:
        self._episodes = episodes
        self._clues = Clues()
        self._expectation: Expectation | None = None
        self._clue: Clue | None = None
        self._made_at = -math.inf

    def expect(self, tick: Tick) -> Expectation | None:
        """None if the enemy is in sight, or nothing says where it is. Ask on every tick."""
        clue, now = self._clues.latest(tick), tick.time
        if tick.enemy:
            self._made_at = -math.inf
            return None
        if clue != self._clue or not 0 <= now - self._made_at < _REVIEW_SECONDS:
            age = now - clue.time if clue else math.inf
            by_clue = Expectation(clue.location, clue.location) if clue and age < _CLUE_SECONDS else None
            recalled = self._recall(self._episodes, tick, clue) if self._episodes and age > _FRESH_SECONDS else None
            self._expectation, self._clue, self._made_at = recalled or by_clue, clue, now
        return None if tick.hurt and not (clue and now - clue.time < 1.5) else self._expectation

    @staticmethod
    def _recall(episodes: Episodes, tick: Tick, clue: Clue | None) -> Expectation | None:
        """A sighting counts by how near here it was made, and how easily the enemy gets from the clue to its place."""
        (x, y, z), (vx, vy, _) = tick.location, tick.batch.me.velocity if tick.batch.me else ORIGIN
        x, y = x + vx * _AHEAD_SECONDS, y + vy * _AHEAD_SECONDS
        here = {"map": tick.map, "x": Near(x, 2 * _NEAR), "y": Near(y, 2 * _NEAR), "z": Near(z, _SAME_FLOOR)}
        found = episodes.recall_events(_SIGHTINGS, here | {"distance": Between(), "enemy_age": Between()})
        if not len(found.episodes):
            return None
        values = found.values
        places = values["enemy_x"] + 1j * values["enemy_y"]  # level places, as complex numbers
        start, pull = complex(x, y), 0j
        weights = np.exp(-0.5 * (abs(values["x"] + 1j * values["y"] - start) / _NEAR) ** 2)
        if clue:
            age, last = tick.time - clue.time, complex(*clue.location[:2])
            weights /= 1 + (abs(places - last) / (_SPREAD * (1 + age))) ** 4
            pull = (last - start) / (abs(last - start) + 1) / (1 + age / 2) * (age < _CLUE_SECONDS)
        if (total := weights.sum()) < _LEAST_WEIGHT:
            return None
        offsets = places - start
        distances = abs(offsets) + 1
        direction = weights @ (offsets / distances) / (total + 2 * _LEAST_WEIGHT) + pull
        distance, best = math.exp(weights @ np.log(distances) / total), int(weights.argmax())
        spot, height = start + distance * direction / (abs(direction) or 1), values["enemy_z"].item(best)
        place = clue.location if clue and pull else (places.item(best).real, places.item(best).imag, height)
        look_at = float(spot.real), float(spot.imag), z
        return Expectation(place, look_at, (distance, values["enemy_height"].item(best)), found.episodes.item(best))
