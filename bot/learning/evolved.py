"""This module has the two parts of darwinbot, which choose its behaviour and its gun with evolved neural networks.

They use the Multilevel Darwinist Brain of `memory.darwin`. Its world and internal models predict the next perception
from the present one and an action, and its satisfaction model predicts how good a perception is.
"""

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

BURST_SECONDS = 1.0  # this much fire makes one sample of a gun
BEHAVIOUR_CURIOSITY, GUN_CURIOSITY = 0.04, 0.3  # the weights of the exploration bonuses
_WEAPON_SLOTS = 14  # episodic memory allows more weapons, but here each adds two inputs to evolve
_DISTANCE_STEP = 100
_BAND = 500  # the width of a range of distances in `knowledge`

# These name the elements of a perception, as a memory file holds them.
_WORLD = {CONTACT.name: CONTACT.definition, "dealt": None}
_INTERNAL = {"health and armour": None, ARMED.name: ARMED.definition}
_SENSES = len(_WORLD) + len(_INTERNAL)


def perceive(tick: Tick | None, dealt: float = 0) -> list[float]:
    """Return the brain's perception of a tick, or of death if `tick` is None.

    The first two numbers describe the world: the level of contact with the enemy, and the damage `dealt` since the step
    began. The other two describe the bot: its health with armour, and whether it is armed.
    """
    if tick is None:
        return [1.0, dealt / FULL_HEALTH, 0.0, 0.0]
    return [CONTACT.read(tick), dealt / FULL_HEALTH, (tick.health + tick.armour) / FULL_HEALTH, ARMED.read(tick)]


def satisfaction(perception: list[float]) -> float:
    """Return the reward for a perception. The brain is not given this formula, and must model it from samples."""
    _, dealt, health, armed = perception
    return (dealt + health + armed) / 3


def novelty(samples: float) -> float:
    """Return how novel an action is, given the number of its samples in short-term memory.

    The action's exploration bonus is this times `BEHAVIOUR_CURIOSITY` or `GUN_CURIOSITY`.
    """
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
    """These tactics choose the behaviour whose predicted outcome has the highest predicted satisfaction.

    The brain learns from events alone, so it can also learn from a recording of another player.
    """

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
        rule = (
            f"If it chooses to {allowed[best].label}, it expects to deal {max(dealt, 0):.0f} damage "
            f"and its health to change by {health:+.0f}."
        )
        exploring = best != int(forecast.satisfaction.argmax())
        return Decision(allowed[best], why=Why(rule, round(float(forecast.satisfaction[best]), 3), exploring))

    def _tries(self, level_of_contact: float) -> dict[AnyBehaviour, float]:
        """Return each behaviour's number of samples in short-term memory at this level of contact."""
        samples = self.brain.world.short_term.inputs
        tries = samples[samples[:, 0] == level_of_contact, _SENSES:].sum(axis=0)
        return dict(zip(self.coding.behaviours, tries, strict=True))

    def learn(self, event: Event) -> None:
        self._steps.add(event, event.behaviour)

    def _learn_step(self, step: Step, end: Tick | None) -> None:
        after = perceive(end, step.gain)
        self.brain.learn(perceive(step.start), self._action(step.behaviour), after, satisfaction(after))

    def knowledge(self) -> Entries:
        """Return a rule for each kind of situation and behaviour in short-term memory.

        The networks' weights cannot be read as rules, so each rule's value is the brain's prediction for that case.
        """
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
    """A `_Burst` sums one gun's fire until there is enough of it for a sample."""

    seconds: float = 0.0
    damage: float = 0.0


def _step(distance: float) -> int:
    return round(distance / _DISTANCE_STEP)


class EvolvedGunnery(Learner):
    """An `EvolvedGunnery` chooses the gun by an evolved model of each gun's damage per second at each distance.

    The model is a second world model. Its inputs are the scaled distance, followed by a one-hot code of the gun.
    """

    def __init__(self, settings: darwin.Settings, rng: random.Random) -> None:
        self.model = darwin.Model(1 + 2 * _WEAPON_SLOTS, 1, settings, rng.getrandbits(32))
        self._guns = GunNumbering(_WEAPON_SLOTS)
        self._bursts: defaultdict[int, _Burst] = defaultdict(_Burst)
        self._selected = CachedSelection(self._predict, _step)
        self._tries: list[float] | None = None  # each gun's number of samples in short-term memory

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"gun model": self.model, "weapon names": self._guns, "open bursts": self}

    def state(self) -> State:
        """Return the bursts of fire that are still too short to make a sample."""
        rows = [(number, burst.seconds, burst.damage) for number, burst in self._bursts.items()]
        return {"bursts": np.array(rows, np.float64).reshape(-1, 3)}

    def restore(self, state: State) -> None:
        """Replace the unfinished bursts by those of a saved `state`."""
        rows = saved_array(state, "bursts", (None, 3)).tolist()
        self._bursts = defaultdict(_Burst, {int(number): _Burst(*burst) for number, *burst in rows})

    def select(self, tick: Tick) -> Selection:
        """Return the gun with the highest predicted damage per second, including its exploration bonus."""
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
        """Add the event's fire to its gun's burst, and learn a sample once the burst is long enough.

        Misses count as fire without damage. Damage that lands after a burst has closed goes into that gun's next one.
        """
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
        """Return the model's predictions for each gun and band of distance that has samples in short-term memory."""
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
