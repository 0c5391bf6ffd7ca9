"""Choosing a gun by semantic memory: the effectiveness of each at each distance."""

import random
from collections.abc import Callable, Mapping, Sequence

from bot.body.gun_choice import CachedSelection, RandomChoice, Selection, select_best
from bot.gun import Gun
from bot.knowledge import Entries, WeaponRule
from bot.learning.distance import FARTHEST, scaled
from bot.learning.episodes import NONE, Trace
from bot.learning.numbering import GunNumbering
from bot.learning.parts import Learner
from bot.tick import FULL_HEALTH, Tick
from memory import Effectiveness, Estimate, Event, Memory, Use

Pick = Callable[[Mapping[Gun, float], Tick, str], Selection]
"""Selects by the guns' scores, and gives the reason that it is handed."""

_DISTANCE_STEP = 100


def _step(distance: float) -> int:
    return round(min(distance, FARTHEST) / _DISTANCE_STEP)


def own_fire(event: Sequence[float]) -> Use | None:
    """What a played-back event says about our gun. Misses count, and the amplifier's share does not."""
    trace = Trace._make(event)
    if trace.gun == NONE:
        return None
    effect = trace.gun_damage / FULL_HEALTH / (1 + trace.amplified)
    return Use(trace.gun, scaled(trace.gun_distance), trace.seconds * trace.firing, effect)


def enemy_fire(event: Sequence[float]) -> Use | None:
    """What it says about the enemy's gun."""
    trace = Trace._make(event)
    if trace.enemy_gun == NONE:
        return None
    distance = trace.distance if trace.enemy_gun_distance == NONE else trace.enemy_gun_distance  # as in version 1
    seconds = trace.seconds if trace.enemy_firing else 0.0
    return Use(trace.enemy_gun, scaled(distance), seconds, trace.enemy_gun_damage / FULL_HEALTH)


def all_fire(event: Sequence[float]) -> list[Use]:
    """To a bot that does not dodge, being shot at says as much about a gun as shooting with it."""
    return [use for use in (own_fire(event), enemy_fire(event)) if use]


def weapon_rules(memory: Effectiveness, guns: GunNumbering) -> list[WeaponRule]:
    """Like the paper's Table II, the best supported first."""
    return [
        WeaponRule(
            guns.gun(rule.option).label,
            round(rule.low * FARTHEST),
            round(rule.high * FARTHEST),
            round(rule.value * FULL_HEALTH, 1),
            round(rule.seconds, 1),
        )
        for rule in memory.rules()
    ]


def select_highest(scores: Mapping[Gun, float], tick: Tick, reason: str) -> Selection:
    """For the paper's score, eq. 1, which says nothing of how much better a gun is than the one in hand."""
    ranking = tuple((gun.label, round(score, 1)) for gun, score in scores.items())
    return Selection(max(scores, key=scores.__getitem__), ranking, reason)


class LearnedChoice(Learner):
    """Takes the gun that has done the most damage a second at about this distance, or one that is little tried."""

    def __init__(self, memory: Effectiveness, guns: GunNumbering, rng: random.Random, pick: Pick = select_best) -> None:
        self.memory = memory
        self._guns = guns
        self._pick = pick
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

    def estimate(self, gun: Gun, distance: float) -> Estimate:
        step, number = _step(distance), self._guns.gun_number(gun)
        known = self._estimates.setdefault(step, {})
        if number not in known:
            for estimate in self.memory.rank(scaled(step * _DISTANCE_STEP), self._guns.numbers(), explore=True):
                known[estimate.option] = estimate
        return known[number]

    def _recall(self, tick: Tick, step: int) -> Selection | None:
        """None if the cue is not recognised."""
        estimates = {gun: self.estimate(gun, step * _DISTANCE_STEP) for gun in tick.guns}
        if not any(estimate.seconds for estimate in estimates.values()):
            return None
        return self._pick({gun: FULL_HEALTH * estimate.score for gun, estimate in estimates.items()}, tick, "memory")

    def knowledge(self) -> Entries:
        return {"weapons": weapon_rules(self.memory, self._guns)}
