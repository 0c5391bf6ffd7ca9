"""This module reads what a memory file holds apart from its networks: the best guns, the episodes and the contexts."""

from typing import NamedTuple

import numpy as np

from bot.knowledge import read_knowledge
from membot.comparison.analysis.knowledge import BAND_EDGES, Pooled, weapon_map
from membot.errors import UsageError
from membot.knowledge.memories import Memories
from membot.knowledge.raw_states import attempt
from memory import EpisodicMemory, State
from memory.checks import saved, saved_array, whole

Guns = dict[str, list[Pooled]]
"""`Guns` holds each gun's damage per second in each band of distance, by the gun's label."""

_LEAST_DAMAGE = 0.5  # a gun with less damage per second is shown as doing none


class Period(NamedTuple):
    """A `Period` is a stretch of episodes that a memory assigns to one context, such as one world.

    Attributes:
        memory: The name of the memory.
        context: The number of the context.
        first: The first episode of the stretch, counted from 1.
        last: The last episode of the stretch.
        noticed: The episode after which the change to this context was noticed, or None for the first period.
        returned: Whether the context had been met before.
    """

    memory: str
    context: int
    first: int
    last: int
    noticed: int | None
    returned: bool


def guns_in(memories: Memories) -> Guns:
    """Return the guns with enough evidence in some band of distance, their rules pooled by seconds of fire."""
    guns = weapon_map([read_knowledge(memories.knowledge)])
    return {gun: cells for gun, cells in guns.items() if any(cell.enough for cell in cells)}


def ranked_guns(guns: Guns, band: int) -> list[str]:
    """Return the guns that are known to do damage in a band of distance, the most damaging first."""
    known = [gun for gun, cells in guns.items() if cells[band].enough and cells[band].mean >= _LEAST_DAMAGE]
    return sorted(known, key=lambda gun: -guns[gun][band].mean)


def best_guns(guns: Guns) -> list[str | None]:
    """Return the gun with the most damage per second in each band, or None where no gun is known to do any."""
    return [next(iter(ranked_guns(guns, band)), None) for band in range(len(BAND_EDGES))]


def episodes_in(memories: Memories) -> EpisodicMemory | None:
    """Return the file's episodic memory, or None if it has none or that holds no episode."""
    try:
        return memories.episodic or None
    except (UsageError, ValueError):
        return None


def periods_in(memories: Memories) -> list[Period]:
    """Return the periods of every memory that tells contexts apart."""
    periods = []
    for name, state in memories.states.items():
        if (found := attempt(_changes, state)) is None:
            continue
        episodes, changes = found
        # Only the latest changes are kept, so the first context is known only if the first change led to context 1.
        own = [Period(name, 0, 1, episodes, None, False)] if not changes or changes[0][2:] == [1, 0] else []
        for noticed, since, context, returned in changes:  # a change may be dated before an earlier one
            own = [period._replace(last=min(period.last, since)) for period in own]
            own.append(Period(name, context, since + 1, episodes, noticed, bool(returned)))
        periods += [period for period in own if period.first <= period.last]
    return periods


def _changes(state: State) -> tuple[int, list[list[int]]]:
    saved(state, "contexts")
    episodes = whole("the number of episodes", saved(state, "episodes"))
    return episodes, saved_array(state, "changes", (None, 4), 0, dtype=np.int64).tolist()
