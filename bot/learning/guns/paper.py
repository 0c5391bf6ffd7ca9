"""This module chooses a gun by semantic memory in the paper's own way (Wang et al. 2012, section IV-A)."""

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
    """A `PaperChoice` chooses the gun of membot with `preset=paper`.

    It cues semantic memory with the present distance and the greatest effectiveness, and takes the gun whose category
    has the highest choice value (eq. 1). If no loaded gun has a category for that distance, it draws one at random.
    """

    def __init__(self, memory: GreatestCue, guns: GunNumbering, rng: random.Random) -> None:
        self.memory = memory
        self._guns = guns
        self._by_chance = RandomChoice(rng)
        self._estimates: dict[int, dict[int, Estimate]] = {}  # a cache, by distance step and gun
        self._recalled = CachedSelection(self._recall, _step)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"weapons": self.memory}

    def observe(self, event: Event) -> None:
        """Pass a played-back event on to semantic memory."""
        self.memory.observe(event)

    def end_episode(self) -> None:
        """Let semantic memory learn the episode's samples."""
        self.memory.end_episode()
        self.refresh()

    def refresh(self) -> None:
        self._recalled.forget()
        self._estimates.clear()

    def select(self, tick: Tick) -> Selection:
        """Return the gun that memory recalls for the present distance, or else a random one."""
        return self._recalled(tick) or self._by_chance.select(tick)

    def _recall(self, tick: Tick, step: int) -> Selection | None:
        """Return the loaded gun with the highest score at this step of distance, or None if memory knows none.

        A score does not say how much better one gun is than another, so the weapon in hand is given no advantage.
        """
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
