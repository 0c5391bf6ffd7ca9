"""The paper's way of choosing a gun by semantic memory."""

import random
from collections.abc import Mapping

from bot.body.gun_choice import CachedSelection, RandomChoice, Selection
from bot.knowledge import Entries
from bot.learning.distance import FARTHEST, scaled
from bot.learning.episodic.numbering import GunNumbering
from bot.learning.guns.fire import weapon_rules
from bot.learning.parts import Learner
from bot.tick import FULL_HEALTH, Tick
from memory import Estimate, Event, GreatestCue, Memory

_DISTANCE_STEP = 100


def _step(distance: float) -> int:
    return round(min(distance, FARTHEST) / _DISTANCE_STEP)


class PaperChoice(Learner):
    """Takes the gun with the highest score by the paper's eq. 1, and draws one if the cue is not recognised."""

    def __init__(self, memory: GreatestCue, guns: GunNumbering, rng: random.Random) -> None:
        self.memory = memory
        self._guns = guns
        self._by_chance = RandomChoice(rng)
        self._estimates: dict[int, dict[int, Estimate]] = {}  # by distance step and gun; memory changes rarely
        self._recalled = CachedSelection(self._recall, _step)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"weapons": self.memory}

    def observe(self, event: Event) -> None:
        self.memory.observe(event)

    def end_episode(self) -> None:
        self.memory.end_episode()
        self.refresh()

    def refresh(self) -> None:
        self._recalled.forget()
        self._estimates.clear()

    def select(self, tick: Tick) -> Selection:
        return self._recalled(tick) or self._by_chance.select(tick)

    def _recall(self, tick: Tick, step: int) -> Selection | None:
        """The score says nothing of how much better a gun is, so the one in hand has no advantage."""
        numbers, known = [self._guns.gun_number(gun) for gun in tick.guns], self._estimates.setdefault(step, {})
        if any(number not in known for number in numbers):
            ranked = self.memory.rank(scaled(step * _DISTANCE_STEP), self._guns.numbers())
            known.update((estimate.option, estimate) for estimate in ranked)
        if not any(known[number].seconds for number in numbers):
            return None
        scores = {gun: FULL_HEALTH * known[number].score for gun, number in zip(tick.guns, numbers, strict=True)}
        ranking = tuple((gun.label, round(score, 1)) for gun, score in scores.items())
        return Selection(max(scores, key=scores.__getitem__), ranking, "memory")

    def knowledge(self) -> Entries:
        return {"weapons": weapon_rules(self.memory.rules(), self._guns)}
