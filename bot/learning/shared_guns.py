"""Choosing a gun by semantic memory whose evidence is shared between distances, and used within the fight."""

import random
from collections.abc import Mapping
from typing import NamedTuple, cast

import numpy as np

from bot.body.gun_choice import USUAL_DISTANCE, RandomChoice, Selection, select_best
from bot.gun import Gun
from bot.knowledge import Entries
from bot.learning.distance import FARTHEST, scaled
from bot.learning.enemy_guns import EnemyGuns
from bot.learning.episodic.numbering import GunNumbering
from bot.learning.episodic.whereabouts import Expectation
from bot.learning.parts import Learner
from bot.learning.weapons import has_fire, weapon_rules
from bot.tick import FULL_HEALTH, Tick
from memory import Effectiveness, Event, Memory
from memory.checks import Floats
from memory.sharing import STEPS, Rates, SharedRates, SharingSettings, step_of, tally, tally_uses

_REVIEW_EVENTS = (5, 24)  # of fire, after which the rates are worked out again: at first, and once much is known
_SECONDS_AN_EVENT = 30  # of evidence, for each event more
_IN_A_FIGHT = 1.0  # seconds since an enemy was in sight
_KEEP_BETWEEN_FIGHTS = 1.1  # the weapon in hand counts as this much better, so that the bot is seldom caught changing
_DISTANCES = np.linspace(0, FARTHEST, STEPS)
_STEP_EDGES = (_DISTANCES[1:] + _DISTANCES[:-1]) / 2


class _Scores(NamedTuple):
    """What some rates say of some guns. `by_step` is None if they say nothing."""

    rates: Rates
    guns: tuple[Gun, ...]
    by_step: Floats | None


class SharedChoice(Learner):
    """Takes the gun that should do the most damage a second at this distance, or one that is little tried.

    While the enemy is hidden, it goes by the `expected` distances, or else by the mean at which guns have been fired.
    """

    def __init__(
        self,
        memory: Effectiveness,
        guns: GunNumbering,
        rng: random.Random,
        *,
        explore: bool = True,
        hearsay: EnemyGuns | None = None,
    ) -> None:
        assert isinstance(memory.settings, SharingSettings)
        self.memory = memory
        self.expected: Expectation | None = None
        self._guns, self._explore, self._hearsay = guns, explore, hearsay
        self._rates_of = SharedRates(memory.settings)
        self._by_chance = RandomChoice(rng)
        self._unreviewed, self._review_at = 0, 0.0
        self._settled: Floats | None = None
        self._rates: Rates | None = None
        self._usual = USUAL_DISTANCE
        self._last_seen = USUAL_DISTANCE
        self._situation: object = None
        self._selection: Selection | None = None
        self._scores: _Scores | None = None

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"weapons": self.memory}

    def observe(self, event: Event) -> None:
        self.memory.observe(event)
        self._unreviewed += has_fire(event)
        if self._unreviewed >= self._review_at:
            self._rates = self._situation = None

    def end_episode(self) -> None:
        self.memory.end_episode()
        self._settled = None  # the rates have counted nearly all of this episode already, and stay until their review

    def refresh(self) -> None:
        self._settled = self._rates = self._situation = None

    @property
    def rates(self) -> Rates:
        if self._rates is None:
            if self._settled is None:
                self._settled = tally(self.memory) + (self._hearsay.first_guess() if self._hearsay else 0)
            unsettled = tally_uses(self.memory.open_uses, self.memory.options)
            self._rates, self._unreviewed = self._rates_of(self._settled + unsettled), 0
            seconds = self._rates.seconds.sum(axis=0)
            self._review_at = min(_REVIEW_EVENTS[0] + seconds.sum() / _SECONDS_AN_EVENT, _REVIEW_EVENTS[1])
            if seconds.any():
                self._usual = float(seconds @ _DISTANCES / seconds.sum())
        return self._rates

    def select(self, tick: Tick) -> Selection:
        rates, fighting, expected = self.rates, tick.unseen_for < _IN_A_FIGHT, self.expected
        if tick.distance is not None:
            self._last_seen = tick.distance
        step = step_of(scaled(self._last_seen if fighting else self._usual))
        if (situation := (step, expected and expected.place, tick.guns, tick.weapon, fighting)) != self._situation:
            self._situation, self._selection = situation, self._recall(tick, rates, step, fighting)
        return self._selection or self._by_chance.select(tick)

    def _recall(self, tick: Tick, rates: Rates, step: int, fighting: bool) -> Selection | None:
        """None if nothing is known of the guns that the bot has."""
        if (by_step := self._scores_of(rates, tick.guns).by_step) is None:
            return None
        if expected := self.expected:
            steps = _STEP_EDGES.searchsorted(expected.distances)
            scores, reason = expected.weights @ by_step[steps], "recall"
        else:
            scores, reason = by_step[step], "memory"
        values = dict(zip(tick.guns, scores.tolist(), strict=True))
        selection = select_best(values, tick, reason)
        if fighting or expected or selection.gun.weapon == tick.weapon:
            return selection
        held = max((gun for gun in values if gun.weapon == tick.weapon), key=values.__getitem__, default=selection.gun)
        if values[held] < values[selection.gun] < _KEEP_BETWEEN_FIGHTS * values[held]:
            return selection._replace(gun=held, reason="kept in hand")
        return selection

    def _scores_of(self, rates: Rates, guns: tuple[Gun, ...]) -> _Scores:
        if self._scores is None or self._scores.rates is not rates or self._scores.guns != guns:
            numbers = [self._guns.gun_number(gun) for gun in guns]
            table = FULL_HEALTH * (rates.scores if self._explore else rates.values).take(numbers, axis=0)
            known = np.count_nonzero(rates.seconds.take(numbers, axis=0))
            self._scores = _Scores(rates, guns, table.T if known else None)
        return self._scores

    def tried(self, weapon: str) -> bool:
        first = self._guns.gun_number(Gun(weapon))
        return bool(self.rates.seconds[first : first + 2].any())

    def powers(self, curious: bool) -> list[list[float]]:
        """By weapon number, its damage a second over the distances at which guns have been fired: in the primary mode,
        and in the better of two."""
        rates = self.rates
        weights = rates.seconds.sum(axis=0) + 1e-9
        by_mode = (rates.scores if curious else rates.values).reshape(-1, 2, STEPS)
        best = np.maximum.accumulate(by_mode, axis=1) @ (FULL_HEALTH * weights / weights.sum())
        return cast("list[list[float]]", best.tolist())

    def weapon_number(self, weapon: str) -> int:
        return self._guns.number(weapon)

    def knowledge(self) -> Entries:
        return {"weapons": weapon_rules(self.memory, self._guns)}
