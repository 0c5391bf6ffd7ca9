"""How each gun did in the episodes in which the enemy stood as high as now, beside what semantic memory expects."""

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

_EDGES = (-1e6, -75.0, 75.0, 1e6)  # of the enemy's height over the bot: below, level, above
_EVENTS = 1200  # the most that are recalled, which are the latest
_SEMANTIC_POINTS = 50.0  # the damage that semantic memory's figure counts for


class Corrections(NamedTuple):
    """By gun number: the factor for its damage, and the latest episode behind that, or -1."""

    factors: Floats
    episodes: NDArray[np.intp]


def storey(height: float) -> int:
    """0, 1 or 2, for an enemy that is below the bot, level with it or above it."""
    return bisect(_EDGES[1:-1], height)


def recall_fire(episodes: Episodes, level: int, values: Floats) -> Corrections:
    """`values` are semantic memory's rates, by gun and step of distance."""
    found = episodes.recall_events(_EVENTS, {"enemy_height": Between(*_EDGES[level : level + 2]), "gun": Between()})
    fields, size = found.values, len(values)
    guns = np.clip(fields["gun"], 0, size - 1).astype(np.intp)
    steps = np.rint(np.clip(fields["gun_distance"] / FARTHEST, 0, 1) * (STEPS - 1)).astype(np.intp)
    expected = np.bincount(guns, FULL_HEALTH * values[guns, steps] * fields["seconds"] * fields["firing"], size)
    dealt = np.bincount(guns, fields["gun_damage"] / (1 + fields["amplified"]), size)
    latest = np.full(size, -1, np.intp)
    latest[guns[::-1]] = found.episodes[::-1]
    return Corrections((dealt + _SEMANTIC_POINTS) / (expected + _SEMANTIC_POINTS), latest)
