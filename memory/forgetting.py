"""What a full memory gives up: confidence decays, grows with use and with reward, and the weakest goes first."""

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
    """How many categories or episodes a memory holds, and the share of confidence that each loses at every step.

    A step is one sample learned or one episode closed. Nothing is forgotten until the memory is full.
    """

    capacity: Annotated[int, "The most rules or episodes that it holds."] = 100_000
    decay: Annotated[float, "The share of confidence lost at each step. A full memory drops the least confident."] = (
        0.001
    )

    def __post_init__(self) -> None:
        count("capacity", self.capacity)
        number("decay", self.decay, 0, 0.999)


class Confidence:
    """The confidence in each slot of a memory. Decay is worked out when a slot is read, so a step costs O(1)."""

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
        """The slot for something new: the next free one, or that of the weakest when all are taken."""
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
        """Strengthen a slot. A punishment is as memorable as a reward; one of size 1 gives full confidence."""
        level = self[slot]
        self._set(slot, level + USE_GAIN * (1 - level), reward)

    def _set(self, slot: int, level: float, reward: float) -> None:
        self._clock += 1
        self._levels[slot] = math.log(level + min(abs(reward), 1.0) * (1 - level) if reward else level)
        self._stamps[slot] = self._clock

    def state(self) -> State:
        return {"clock": self._clock, "levels": np.array(self._levels), "stamps": np.array(self._stamps)}

    def restored(self, state: State, slots: int) -> "Confidence":
        """A new Confidence with these settings and the saved figures for `slots` slots."""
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
