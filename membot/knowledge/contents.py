"""What a memory file holds beside its networks: the best guns, the episodes and the contexts."""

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
"""Each gun's damage a second in each band of distance."""


class Period(NamedTuple):
    """Episodes `first` to `last`, counted from 1, belong to one context of a memory."""

    memory: str
    context: int
    first: int
    last: int
    noticed: int | None  # the episode after which the change to it was noticed
    returned: bool


def guns_in(memories: Memories) -> Guns:
    """Returns the guns whose rules, pooled by their seconds of fire, say enough about some band of distance."""
    guns = weapon_map([read_knowledge(memories.knowledge)])
    return {gun: cells for gun, cells in guns.items() if any(cell.enough for cell in cells)}


def best_guns(guns: Guns) -> list[str | None]:
    """Returns the gun with the most damage a second in each band, or None where no gun is known to do any."""
    best = []
    for band in range(len(BAND_EDGES)):
        known = {gun: cells[band].mean for gun, cells in guns.items() if cells[band].enough and cells[band].mean >= 0.5}
        best.append(max(known, key=known.__getitem__, default=None))
    return best


def episodes_in(memories: Memories) -> EpisodicMemory | None:
    """Returns the file's episodic memory, if it has one that holds any episode."""
    try:
        return memories.episodic or None
    except (UsageError, ValueError):
        return None


def periods_in(memories: Memories) -> list[Period]:
    """Returns the history of each memory that tells contexts apart."""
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
