"""Choosing a gun by semantic memory: the effectiveness of each at each distance."""

import random
from collections.abc import Sequence
from typing import Any

from bot.body.gun_choice import Choice, RandomChoice, best_gun, fighting_distance
from bot.gun import Gun
from bot.learning.distance import FARTHEST
from bot.learning.distance import scaled as scaled
from bot.learning.episodes import NONE, Episodes, Trace
from bot.tick import FULL_HEALTH, Tick
from memory import Effectiveness, Estimate, Use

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


def all_fire(event: Sequence[float]) -> list[Use]:
    """Being shot at says as much about a gun as shooting with it."""
    uses = [use] if (use := own_fire(event)) else []
    trace = Trace._make(event)
    if trace.enemy_gun != NONE:
        uses.append(Use(trace.enemy_gun, scaled(trace.distance), trace.seconds, trace.enemy_gun_damage / FULL_HEALTH))
    return uses


class LearnedChoice:
    """Takes the gun that has done the most damage a second at about this distance, or one that is little tried."""

    def __init__(self, memory: Effectiveness, episodes: Episodes, rng: random.Random) -> None:
        self.memory = memory
        self._episodes = episodes
        self._rng = rng
        self._by_chance = RandomChoice(rng)
        self._estimates: dict[int, dict[int, Estimate]] = {}  # by distance step and gun; memory changes rarely
        self._situation: object = None
        self._choice: Choice | None = None
        episodes.after_consolidation(self._forget_choice)

    def choose(self, tick: Tick) -> Choice:
        step = _step(fighting_distance(tick))
        situation = step, tick.guns, tick.weapon, tick.unseen_for < 1
        if situation != self._situation:
            self._situation, self._choice = situation, self._recall(tick, step)
        return self._choice or self._by_chance.choose(tick)

    def _forget_choice(self) -> None:
        self._situation = None
        self._estimates.clear()

    def estimate(self, gun: Gun, distance: float) -> Estimate:
        step, number = _step(distance), self._episodes.gun_number(gun)
        known = self._estimates.setdefault(step, {})
        if number not in known:
            guns = range(2 * len(self._episodes.weapons.names))
            for estimate in self.memory.rank(scaled(step * _DISTANCE_STEP), guns, explore=True):
                known[estimate.option] = estimate
        return known[number]

    def _recall(self, tick: Tick, step: int) -> Choice | None:
        """None if the cue is not recognised."""
        estimates = {gun: self.estimate(gun, step * _DISTANCE_STEP) for gun in tick.guns}
        if not any(estimate.seconds for estimate in estimates.values()):
            return None
        scores = {gun: FULL_HEALTH * estimate.score for gun, estimate in estimates.items()}
        if not self.memory.settings.pooled:  # the paper's score is eq. 1, which says nothing of how much better
            return max(scores, key=scores.__getitem__), tuple((gun.label, round(v, 1)) for gun, v in scores.items())
        return best_gun(scores, tick)

    def rules(self) -> list[dict[str, Any]]:
        """Like the paper's Table II, the best supported first."""
        return [
            {
                "weapon": self._episodes.gun(rule.option).label,
                "low": round(rule.low * FARTHEST),
                "high": round(rule.high * FARTHEST),
                "value": round(rule.value * FULL_HEALTH, 1),
                "seconds": round(rule.seconds, 1),
            }
            for rule in self.memory.rules()
        ]
