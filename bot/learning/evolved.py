"""Choosing a behaviour and a gun by the Darwinist brain's evolved models."""

import itertools
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bot.body.gun_choice import CachedSelection, Selection, select_best
from bot.decision import AnyBehaviour, Decision, Why
from bot.knowledge import Entries, Rule, WeaponRule
from bot.learning.distance import FARTHEST, scaled
from bot.learning.episodic.numbering import GunNumbering
from bot.learning.parts import Learner
from bot.learning.state import ARMED, CONTACT, HEALTH, StateCoding
from bot.learning.steps import Step, Steps
from bot.learning.tactics import NO_CHOICE, StepwiseTactics
from bot.tick import FULL_HEALTH, Event, Tick
from memory import Memory, State, darwin, one_hot
from memory.checks import saved_array

BURST_SECONDS = 1.0  # of fire, for one sample of a gun
BEHAVIOUR_CURIOSITY, GUN_CURIOSITY = 0.04, 0.3
_WEAPON_SLOTS = 14  # fewer than episodes have, since each is two more inputs to evolve
_DISTANCE_STEP = 100
_BAND = 500  # of distance, in what it tells of its knowledge

# The elements of a perception, as a memory file names them.
_WORLD = {CONTACT.name: CONTACT.definition, "dealt": None}
_INTERNAL = {"health and armour": None, ARMED.name: ARMED.definition}
_SENSES = len(_WORLD) + len(_INTERNAL)


def perceive(tick: Tick | None, dealt: float = 0) -> list[float]:
    """The world (contact, damage dealt since the step began), then itself (health, arms). None is death."""
    if tick is None:
        return [1.0, dealt / FULL_HEALTH, 0.0, 0.0]
    return [CONTACT.read(tick), dealt / FULL_HEALTH, (tick.health + tick.armour) / FULL_HEALTH, ARMED.read(tick)]


def satisfaction(perception: list[float]) -> float:
    """The bot's motivation. The brain is not told it, and has to model it from what it feels."""
    _, dealt, health, armed = perception
    return (dealt + health + armed) / 3


def novelty(samples: float) -> float:
    """Of an action with this many samples in short-term memory. Times a curiosity, it is added to the forecast."""
    return float((samples + 0.25) ** -0.5)


def _dealt(event: Event) -> float:
    return event.dealt


def _died(event: Event) -> bool:
    return event.died


def _progress(name: str, model: darwin.Model) -> str:
    return (
        f"The {name} model has had {model.iterations} iterations, errs by {model.error:.2f} on short-term memory, "
        f"has {len(model.long_term)} in long-term memory, and has detected {len(model.changes)} changes."
    )


class EvolvedTactics(StepwiseTactics, Learner):
    """Takes the behaviour whose imagined outcome satisfies most. Learns from events alone, whoever caused them."""

    def __init__(self, coding: StateCoding, settings: darwin.Settings, rng: random.Random) -> None:
        super().__init__(coding)
        self.brain = darwin.Brain(_WORLD, _INTERNAL, coding.behaviour_names, settings, rng.getrandbits(32))
        self._steps = Steps(coding, _dealt, _died, self._learn_step)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"brain": self.brain}

    def _action(self, behaviour: AnyBehaviour) -> list[float]:
        return one_hot(self.coding.behaviours.index(behaviour), len(self.coding.behaviours))

    def _choose_anew(self, tick: Tick, allowed: tuple[AnyBehaviour, ...]) -> Decision:
        if len(allowed) == 1:
            return Decision(allowed[0], why=NO_CHOICE)
        perception = perceive(tick)
        forecast = self.brain.forecast(perception, [self._action(each) for each in allowed])
        tries = self._tries(perception[0])
        bonuses = [self.exploring * BEHAVIOUR_CURIOSITY * novelty(tries[each]) for each in allowed]
        best = int((forecast.satisfaction + bonuses).argmax())
        _, dealt, health, _ = FULL_HEALTH * (forecast.perception[best] - perception)
        rule = f"expects {allowed[best].label} to deal {max(dealt, 0):.0f} and change its health by {health:+.0f}"
        exploring = best != int(forecast.satisfaction.argmax())
        return Decision(allowed[best], why=Why(rule, round(float(forecast.satisfaction[best]), 3), exploring))

    def _tries(self, level_of_contact: float) -> dict[AnyBehaviour, float]:
        samples = self.brain.world.short_term.inputs
        tries = samples[samples[:, 0] == level_of_contact, _SENSES:].sum(axis=0)
        return dict(zip(self.coding.behaviours, tries, strict=True))

    def learn(self, event: Event) -> None:
        self._steps.add(event, event.behaviour)

    def _learn_step(self, step: Step, end: Tick | None) -> None:
        after = perceive(end, step.gain)
        self.brain.learn(perceive(step.start), self._action(step.behaviour), after, satisfaction(after))

    def knowledge(self) -> Entries:
        """The networks cannot be read, so this asks them about each kind of situation and behaviour that it has met."""
        samples, rules = self.brain.world.short_term.inputs, []
        healths = np.digitize(samples[:, 2], np.divide(HEALTH.thresholds, FULL_HEALTH)) / len(HEALTH.thresholds)
        features, states = (HEALTH, CONTACT, ARMED), np.column_stack([healths, samples[:, 0], samples[:, 3]])
        for state, behaviour in itertools.product(np.unique(states, axis=0).tolist(), self.coding.behaviours):
            alike, action = samples[(states == state).all(axis=1)], self._action(behaviour)
            if visits := int((alike[:, _SENSES:] @ action).sum()):
                value = float(self.brain.forecast(alike[:, :_SENSES].mean(axis=0), action).satisfaction[0])
                situation = ", and ".join(each.describe(at, at) for each, at in zip(features, state, strict=True))
                rules.append(Rule(situation, behaviour.label, round(value, 3), visits))
        facts = list(itertools.starmap(_progress, self.brain.models.items()))
        return {"rules": sorted(rules, key=lambda rule: -rule.visits), "facts": facts}


@dataclass(slots=True)
class _Burst:
    seconds: float = 0.0
    damage: float = 0.0


def _step(distance: float) -> int:
    return round(distance / _DISTANCE_STEP)


class EvolvedGunnery(Learner):
    """A second world model: the damage a second of a gun at a distance. Its inputs are the distance, then the gun."""

    def __init__(self, settings: darwin.Settings, rng: random.Random) -> None:
        self.model = darwin.Model(1 + 2 * _WEAPON_SLOTS, 1, settings, rng.getrandbits(32))
        self._guns = GunNumbering(_WEAPON_SLOTS)
        self._bursts: defaultdict[int, _Burst] = defaultdict(_Burst)
        self._selected = CachedSelection(self._predict, _step)
        self._tries: list[float] | None = None  # by gun, its samples in short-term memory

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"gun model": self.model, "weapon names": self._guns, "open bursts": self}

    def state(self) -> State:
        """The fire that has yet to make a sample."""
        rows = [(number, burst.seconds, burst.damage) for number, burst in self._bursts.items()]
        return {"bursts": np.array(rows, np.float64).reshape(-1, 3)}

    def restore(self, state: State) -> None:
        rows = saved_array(state, "bursts", (None, 3)).tolist()
        self._bursts = defaultdict(_Burst, {int(number): _Burst(*burst) for number, *burst in rows})

    def select(self, tick: Tick) -> Selection:
        return self._selected(tick)

    def refresh(self) -> None:
        self._selected.forget()
        self._tries = None

    def _predict(self, tick: Tick, step: int) -> Selection:
        numbers = [self._guns.gun_number(gun) for gun in tick.guns]
        tries = self._tries = self._tries or self.model.short_term.inputs.sum(axis=0)[1:].tolist()
        rates = self.model.predict([_inputs(number, step * _DISTANCE_STEP) for number in numbers])[:, 0].tolist()
        curiosity = GUN_CURIOSITY * self.exploring
        values = {
            gun: FULL_HEALTH * ((max(rate, 0) if tries[number] else 0) + curiosity * novelty(tries[number]))
            for gun, number, rate in zip(tick.guns, numbers, rates, strict=True)
        }
        return select_best(values, tick, "memory")

    def learn(self, event: Event) -> None:
        """Misses count. Damage that lands after a burst has closed goes into that gun's next one."""
        if event.gun is None:
            return
        number = self._guns.gun_number(event.gun)
        burst = self._bursts[number]
        burst.seconds += event.seconds * event.firing
        burst.damage += event.gun_damage / (1 + event.before.amplified)
        if burst.seconds >= BURST_SECONDS - 0.01:
            self.model.learn(_inputs(number, event.gun_distance), [burst.damage / FULL_HEALTH / burst.seconds])
            del self._bursts[number]
            self.refresh()

    def knowledge(self) -> Entries:
        """What the model predicts for each gun and band of distance that short-term memory has samples of."""
        cells: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
        samples = self.model.short_term.inputs
        for sample, rate in zip(samples, self.model.predict(samples)[:, 0].tolist(), strict=True):
            band = min(int(sample[0] * FARTHEST), int(FARTHEST) - 1) // _BAND
            cells[int(sample[1:].argmax()), band].append(rate)
        rules = [
            WeaponRule(
                self._guns.gun(number).label,
                band * _BAND,
                (band + 1) * _BAND,
                round(FULL_HEALTH * max(sum(rates) / len(rates), 0), 1),
                len(rates) * BURST_SECONDS,
            )
            for (number, band), rates in sorted(cells.items(), key=lambda cell: -len(cell[1]))
        ]
        return {"weapons": rules, "facts": [_progress("gun", self.model)]}


def _inputs(gun: int, distance: float) -> list[float]:
    return [scaled(distance), *one_hot(gun, 2 * _WEAPON_SLOTS)]
