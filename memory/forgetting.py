"""This module decides what a full memory forgets.

Each entry has a confidence, which decays with time and grows with use and reward. The least confident entry goes first.
"""

import math
from array import array
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from memory.checks import Floats, State, count, number, saved, saved_array, whole

NEW_CONFIDENCE = 0.5
USE_GAIN = 0.5  # the share of the gap to full confidence that one use closes


@dataclass(frozen=True)
class Forgetting:
    """`Forgetting` sets a memory's capacity, and how fast its confidence in unused entries decays.

    An entry is a category or an episode. It starts with a confidence of 0.5, and each use closes half of the gap to 1.
    Nothing is forgotten until the memory is full; then a new entry replaces the least confident one. A step is one
    sample learned or one episode closed.
    """

    capacity: Annotated[int, "The memory holds at most this many rules or episodes."] = 100_000
    decay: Annotated[
        float, "Each entry loses this share of its confidence at each step. A full memory drops the least confident."
    ] = 0.001

    def __post_init__(self) -> None:
        count("capacity", self.capacity)
        number("decay", self.decay, 0, 0.999)


class Confidence:
    """`Confidence` tracks the confidence in each slot of a memory, from 0 to 1.

    The decay is worked out only when a slot is read, so a step takes constant time.
    """

    def __init__(self, forgetting: Forgetting) -> None:
        self.forgetting = forgetting
        self._log_keep = math.log1p(-forgetting.decay)
        self._clock = 0
        self._levels = array("d")  # the log of each confidence when it was last used
        self._stamps = array("d")  # the clock at that time

    def __len__(self) -> int:
        return len(self._levels)

    def __getitem__(self, slot: int) -> float:
        return math.exp(self._levels[slot] + (self._clock - self._stamps[slot]) * self._log_keep)

    def recruit(self, reward: float = 0.0) -> int:
        """Return the slot for a new entry: the next free one or, if all are taken, the least confident one."""
        if len(self) < self.forgetting.capacity:
            slot = len(self)
            self._levels.append(0.0)
            self._stamps.append(0.0)
        else:
            ages: Floats = self._clock - np.frombuffer(self._stamps)
            slot = int((np.frombuffer(self._levels) + ages * self._log_keep).argmin())
        self._set(slot, NEW_CONFIDENCE, reward)
        return slot

    def use(self, slot: int, reward: float = 0.0) -> None:
        """Raise the confidence in a slot. A reward of either sign raises it more, and one of size 1 raises it to 1."""
        level = self[slot]
        self._set(slot, level + USE_GAIN * (1 - level), reward)

    def _set(self, slot: int, level: float, reward: float) -> None:
        self._clock += 1
        self._levels[slot] = math.log(level + min(abs(reward), 1.0) * (1 - level) if reward else level)
        self._stamps[slot] = self._clock

    def state(self) -> State:
        """Return a snapshot of the confidences."""
        return {"clock": self._clock, "levels": np.array(self._levels), "stamps": np.array(self._stamps)}

    def restored(self, state: State, slots: int) -> "Confidence":
        """Return a new `Confidence` that has these settings, and the saved figures for `slots` slots."""
        if slots > self.forgetting.capacity:
            raise ValueError(
                f"the saved memory holds {slots} entries, but this one's capacity is {self.forgetting.capacity}; "
                "raise the capacity"
            )
        other = Confidence(self.forgetting)
        other._clock = whole("the saved clock", saved(state, "clock"))
        other._levels = array("d", saved_array(state, "levels", (slots,), math.log(NEW_CONFIDENCE), 0).tobytes())
        other._stamps = array("d", saved_array(state, "stamps", (slots,), 0, other._clock).tobytes())
        return other
