"""What events say about guns, and the paper's way of choosing one by semantic memory."""

import random
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

from bot.body.gun_choice import CachedSelection, RandomChoice, Selection
from bot.knowledge import Entries, WeaponRule
from bot.learning.distance import FARTHEST, scaled
from bot.learning.episodic.episodes import NONE, Trace
from bot.learning.episodic.numbering import GunNumbering
from bot.learning.parts import Learner
from bot.tick import FULL_HEALTH, Tick
from memory import Effectiveness, Estimate, Event, Memory, Use

_DISTANCE_STEP = 100
_GUN, _ENEMY_GUN = Trace._fields.index("gun"), Trace._fields.index("enemy_gun")


def trace_reader(*fields: str) -> Callable[[Sequence[float]], tuple[float, ...]]:
    """Gives these fields of a played-back event."""
    return itemgetter(*map(Trace._fields.index, fields))


_OWN = trace_reader("gun", "gun_distance", "seconds", "firing", "gun_damage", "amplified")
_THEIRS = trace_reader("enemy_gun", "enemy_gun_distance", "seconds", "enemy_firing", "enemy_gun_damage", "distance")


def _step(distance: float) -> int:
    return round(min(distance, FARTHEST) / _DISTANCE_STEP)


def has_fire(event: Sequence[float]) -> bool:
    return event[_GUN] != NONE or event[_ENEMY_GUN] != NONE


def own_fire(event: Sequence[float]) -> Use | None:
    """What a played-back event says about our gun. Misses count, and the amplifier's share does not."""
    if event[_GUN] == NONE:
        return None
    gun, distance, seconds, firing, damage, amplified = _OWN(event)
    return Use(gun, scaled(distance), seconds * firing, damage / FULL_HEALTH / (1 + amplified))


def enemy_fire(event: Sequence[float]) -> Use | None:
    """What it says about the enemy's gun."""
    if event[_ENEMY_GUN] == NONE:
        return None
    gun, distance, seconds, firing, damage, in_sight_at = _THEIRS(event)
    distance = in_sight_at if distance == NONE else distance  # as in version 1
    return Use(gun, scaled(distance), seconds if firing else 0.0, damage / FULL_HEALTH)


def all_fire(event: Sequence[float]) -> Use | list[Use] | None:
    """To a bot that does not dodge, being shot at says as much about a gun as shooting with it."""
    own, theirs = own_fire(event), enemy_fire(event)
    return [own, theirs] if own and theirs else own or theirs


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


class PaperChoice(Learner):
    """Takes the gun with the highest score by the paper's eq. 1, and draws one if the cue is not recognised."""

    def __init__(self, memory: Effectiveness, guns: GunNumbering, rng: random.Random) -> None:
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
        return {"weapons": weapon_rules(self.memory, self._guns)}
