"""Predicts where a hidden enemy will appear, from the most similar past sightings."""

import math
from typing import Any

import numpy as np

from bot.body.body import FRESH_TRAIL
from bot.body.clues import Clue, Clues
from bot.learning.episodic.episodes import Episodes
from bot.learning.parts import Expectation
from bot.tick import Tick
from gamebots_client import Vec
from gamebots_client.wire import ORIGIN
from memory import Between, Near, RecalledEvents

_CASES = 24  # the most that are recalled
_REVIEW_SECONDS = 0.7
_SAME_SIGN = 300.0  # one this near the last can wait for the review
_AHEAD_SECONDS = 0.4  # the cue is the moment that lies so far ahead
_OLD_SIGN, _LIKE_AGE = 6.0, 2.0  # seconds; an old sign is no part of the cue
_NEAR, _SAME_FLOOR, _ANYWHERE = 800.0, 200.0, 1e6
_FULL_MATCH = 0.02  # a case that falls this far short of one has a quarter of the weight
_SHORT = 300.0  # added to both distances in a ratio, since places are stored coarsely
_FADING_SECONDS = 3.0  # at this age, a sign's distance has half its say


class Whereabouts:
    """The learned `enemy` part, which predicts by nearest neighbours in episodic memory.

    A case is an event in which the enemy came into sight. With no case to recall, it expects nothing.
    """

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self._clues = Clues()
        self._expectation: Expectation | None = None
        self._sign = ORIGIN
        self._made_at = -math.inf

    def expect(self, tick: Tick) -> Expectation | None:
        """Returns where the enemy will appear, or None if it is in sight or no episode says. Ask on every tick."""
        clue, now = self._clues.latest(tick), tick.time
        age = now - clue.time if clue else math.inf
        if tick.enemy or (tick.hurt and age > FRESH_TRAIL):  # then the body turns to look behind
            self._made_at = -math.inf
            return None
        sign = clue.location if clue else ORIGIN
        if not 0 <= now - self._made_at < _REVIEW_SECONDS or math.dist(sign, self._sign) > _SAME_SIGN:
            (x, y, z), (vx, vy, _) = tick.location, tick.batch.me.velocity if tick.batch.me else ORIGIN
            here = x + vx * _AHEAD_SECONDS, y + vy * _AHEAD_SECONDS, z
            self._expectation = self._after(clue, tick, here) if clue and age < _OLD_SIGN else self._from(tick, here)
            self._sign, self._made_at = sign, now
        return self._expectation

    def _from(self, tick: Tick, here: Vec) -> Expectation | None:
        """Predicts from the cases in which the enemy appeared unannounced, while the bot was about here."""
        x, y, z = here
        cue = {"map": tick.map, "x": Near(x, _NEAR), "y": Near(y, _NEAR), "z": Near(z, _SAME_FLOOR)}
        found = self._episodes.recall_events(_CASES, cue | {"sign_age": Between(_OLD_SIGN - _LIKE_AGE)})
        if not len(found.episodes):
            return None
        offsets = _level(found, "enemy_") - complex(x, y)
        return self._pooled(found, tick, here, offsets, found.values["enemy_z"].item(0))

    def _after(self, clue: Clue, tick: Tick, here: Vec) -> Expectation | None:
        """Predicts from the cases with the nearest place and sign, each rotated and scaled onto the present sign.

        So a case from elsewhere, or from another map, still says how far the enemy strays from its sign.
        """
        age, (x, y, _), (sign_x, sign_y, sign_z) = tick.time + _AHEAD_SECONDS - clue.time, here, clue.location
        wanted = {"x": x, "y": y, "sign_x": sign_x, "sign_y": sign_y}
        cue: dict[str, Any] = {name: Near(value, _ANYWHERE) for name, value in wanted.items()}
        cue["sign_age"] = Near(age, _LIKE_AGE)
        found = self._episodes.recall_events(_CASES, {"map": tick.map, **cue})
        if not len(found.episodes):
            found = self._episodes.recall_events(_CASES, cue)
        if not len(found.episodes):
            return None
        starts, to_sign = _level(found, ""), complex(sign_x - x, sign_y - y)
        to_signs = _level(found, "sign_") - starts
        turns = np.exp(1j * np.angle(to_sign * to_signs.conj()))
        stretches = ((abs(to_sign) + _SHORT) / (abs(to_signs) + _SHORT)) ** (1 / (1 + age / _FADING_SECONDS))
        return self._pooled(found, tick, here, (_level(found, "enemy_") - starts) * turns * stretches, sign_z)

    def _pooled(self, found: RecalledEvents, tick: Tick, here: Vec, offsets: Any, height: float) -> Expectation:
        """Returns the cases' weighted mean bearing and distance. `offsets` lead from here to each case's enemy."""
        weights, distances = (1 + _FULL_MATCH - found.matches) ** -2, abs(offsets) + 1
        weights /= weights.sum()
        direction = complex((weights / distances) @ offsets) or 1
        offset = direction / abs(direction) * float(weights @ distances)
        place = float(round(here[0] + offset.real)), float(round(here[1] + offset.imag)), float(round(height))
        episode = found.episodes.item(0)
        time = self._episodes.times.time_of(episode, found.places.item(0), tick)
        return Expectation(place, distances, weights, episode, time, _reason(len(weights), episode, time is None))


def _reason(cases: int, episode: int, is_loaded: bool) -> str:
    """Returns a sentence on the sightings behind a prediction, of which the best match is in `episode`."""
    sightings = "one past sighting," if cases == 1 else f"{cases} past sightings. The most alike is"
    origin = ", which came with its loaded memories" if is_loaded else ""
    return f"It predicts where the enemy will appear from {sightings} in episode {episode}{origin}."


def _level(found: RecalledEvents, whose: str) -> Any:
    """Returns the horizontal places of some recalled events, as complex numbers."""
    return found.values[f"{whose}x"] + 1j * found.values[f"{whose}y"]
