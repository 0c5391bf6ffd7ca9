"""This module predicts where a hidden enemy will appear, from the most similar sightings in episodic memory.

A *case* is a stored event in which the enemy came into sight. A *sign* is the place where a hidden enemy was last seen
or heard, and its age is the number of seconds since then.
"""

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

_CASES = 24  # at most this many cases are recalled
_REVIEW_SECONDS = 0.7  # a prediction is kept for this long
_SAME_SIGN = 300.0  # a new sign within this distance of the last does not call for a new prediction
_AHEAD_SECONDS = 0.4  # the cue describes the bot's place and the sign's age this far in the future
_OLD_SIGN = 6.0  # a sign that is older than this many seconds is left out of the cue
_LIKE_AGE = 2.0  # the age of a case's sign may differ from the cue's by this many seconds
_NEAR, _SAME_FLOOR, _ANYWHERE = 800.0, 200.0, 1e6  # how far a case's coordinates may be from the cue's
_FULL_MATCH = 0.02  # a case whose match is this far below 1 has a quarter of the weight of a full match
_SHORT = 300.0  # this is added to both distances in a ratio, since places are stored coarsely
_FADING_SECONDS = 3.0  # at this age of the sign, a case is scaled by only the square root of that ratio


class LearnedEnemy:
    """`LearnedEnemy` is the learned `enemy` part of membot++. It is a nearest-neighbour predictor.

    It recalls the cases in which the bot's place and the sign were most like the present ones, and averages where the
    enemy appeared in them. It has no memory of its own, and predicts nothing while `episodes` has no such case.
    """

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self._clues = Clues()
        self._expectation: Expectation | None = None
        self._sign = ORIGIN
        self._made_at = -math.inf

    def expect(self, tick: Tick) -> Expectation | None:
        """Return where the enemy will appear, or None if it is in sight or no case fits. Call it on every tick."""
        clue, now = self._clues.latest(tick), tick.time
        age = now - clue.time if clue else math.inf
        if tick.enemy or (tick.hurt and age > FRESH_TRAIL):  # if hurt with no fresh sign, the body looks behind
            self._made_at = -math.inf
            return None
        sign = clue.location if clue else ORIGIN
        if not 0 <= now - self._made_at < _REVIEW_SECONDS or math.dist(sign, self._sign) > _SAME_SIGN:
            (x, y, z), (vx, vy, _) = tick.location, tick.batch.me.velocity if tick.batch.me else ORIGIN
            here = x + vx * _AHEAD_SECONDS, y + vy * _AHEAD_SECONDS, z
            self._expectation = (
                self._with_sign(clue, tick, here) if clue and age < _OLD_SIGN else self._without_sign(tick, here)
            )
            self._sign, self._made_at = sign, now
        return self._expectation

    def _without_sign(self, tick: Tick, here: Vec) -> Expectation | None:
        """Predict from the cases in which the bot was near `here`, and the enemy appeared with no recent sign."""
        x, y, z = here
        cue = {"map": tick.map, "x": Near(x, _NEAR), "y": Near(y, _NEAR), "z": Near(z, _SAME_FLOOR)}
        found = self._episodes.recall_events(_CASES, cue | {"sign_age": Between(_OLD_SIGN - _LIKE_AGE)})
        if not len(found.episodes):
            return None
        offsets = _horizontal(found, "enemy_") - complex(x, y)
        return self._averaged(found, tick, here, offsets, found.values["enemy_z"].item(0))

    def _with_sign(self, clue: Clue, tick: Tick, here: Vec) -> Expectation | None:
        """Predict from the cases with the nearest place and sign, each rotated and scaled onto the present sign.

        In this way a case from elsewhere, or from another map, still says how far the enemy moves from its sign.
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
        starts, to_sign = _horizontal(found, ""), complex(sign_x - x, sign_y - y)
        to_signs = _horizontal(found, "sign_") - starts
        turns = np.exp(1j * np.angle(to_sign * to_signs.conj()))
        stretches = ((abs(to_sign) + _SHORT) / (abs(to_signs) + _SHORT)) ** (1 / (1 + age / _FADING_SECONDS))
        return self._averaged(found, tick, here, (_horizontal(found, "enemy_") - starts) * turns * stretches, sign_z)

    def _averaged(self, found: RecalledEvents, tick: Tick, here: Vec, offsets: Any, height: float) -> Expectation:
        """Return the prediction at the cases' weighted mean direction and distance.

        `offsets` has a complex number for each case, which leads from `here` to where that case puts the enemy.
        """
        weights, distances = (1 + _FULL_MATCH - found.matches) ** -2, abs(offsets) + 1
        weights /= weights.sum()
        direction = complex((weights / distances) @ offsets) or 1
        offset = direction / abs(direction) * float(weights @ distances)
        place = float(round(here[0] + offset.real)), float(round(here[1] + offset.imag)), float(round(height))
        episode = found.episodes.item(0)
        time = self._episodes.times.time_of(episode, found.places.item(0), tick)
        return Expectation(place, distances, weights, episode, time, _reason(len(weights), episode, time is None))


def _reason(cases: int, episode: int, is_loaded: bool) -> str:
    """Return a sentence on the sightings behind a prediction, of which the best match is in `episode`."""
    sightings = "one past sighting," if cases == 1 else f"{cases} past sightings. The most alike is"
    origin = ", which came with its loaded memories" if is_loaded else ""
    return f"It predicts where the enemy will appear from {sightings} in episode {episode}{origin}."


def _horizontal(found: RecalledEvents, prefix: str) -> Any:
    """Return the fields x and y with this prefix, of each recalled event, as the complex number x + iy."""
    return found.values[f"{prefix}x"] + 1j * found.values[f"{prefix}y"]
