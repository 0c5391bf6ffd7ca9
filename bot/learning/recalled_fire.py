"""How much better or worse each gun did in recalled episodes, when the enemy stood below, level or above."""

from bisect import bisect
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.learning.distance import FARTHEST
from bot.learning.episodes import Episodes
from bot.tick import FULL_HEALTH
from memory import Between
from memory.checks import Floats
from memory.sharing import STEPS

_EDGES = (-75.0, 75.0)  # of the enemy's height over the bot: below, level, above
_EVENTS = 2000  # the most that are recalled, which are the latest
_PRIOR_POINTS = 50.0  # the damage that the guess of no difference counts for


class Corrections(NamedTuple):
    """By [storey, gun number]: the factor for its damage, and the latest episode behind that, or -1."""

    factors: Floats
    episodes: NDArray[np.intp]


def storey(height: float) -> int:
    """0, 1 or 2, for an enemy that is below the bot, level with it or above it."""
    return bisect(_EDGES, height)


def recall_fire(episodes: Episodes, values: Floats) -> Corrections:
    """`values` are semantic memory's rates, by gun and step of distance, which take distance out of the comparison.

    A gun is compared only with itself, so the factors still hold once the weapons have changed.
    """
    found = episodes.recall_events(_EVENTS, {"enemy_height": Between(), "gun": Between()})
    fields, shape = found.values, (len(_EDGES) + 1, len(values))
    guns = np.clip(fields["gun"], 0, len(values) - 1).astype(np.intp)
    steps = np.rint(np.clip(fields["gun_distance"] / FARTHEST, 0, 1) * (STEPS - 1)).astype(np.intp)
    cells = np.digitize(fields["enemy_height"], _EDGES), guns
    expected, dealt, latest = np.zeros(shape), np.zeros(shape), np.full(shape, -1, np.intp)
    np.add.at(expected, cells, FULL_HEALTH * values[guns, steps] * fields["seconds"] * fields["firing"])
    np.add.at(dealt, cells, fields["gun_damage"] / (1 + fields["amplified"]))
    expected *= dealt.sum(axis=0) / np.maximum(expected.sum(axis=0), 1e-9)
    latest[cells[0][::-1], guns[::-1]] = found.episodes[::-1]
    return Corrections((dealt + _PRIOR_POINTS) / (expected + _PRIOR_POINTS), latest)
