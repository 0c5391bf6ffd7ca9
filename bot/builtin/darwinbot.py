"""A bot whose behaviour and weapon are chosen by evolved models. docs/darwin.md says what each one predicts."""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.base import Bot
from bot.body.gun_choice import Choice, best_gun, fighting_distance
from bot.decision import Behaviour, Decision, Why
from bot.gun import Gun
from bot.learning.distance import FARTHEST, scaled
from bot.learning.numbering import Numbering
from bot.learning.state import ARMED, CONTACT, HEALTH, StateCoding
from bot.learning.tactics import RandomTactics
from bot.settings import Settings
from bot.tick import FULL_HEALTH, Event, Tick
from mapdata.catalogue import WEAPONS
from memory import darwin, one_hot

# A fight is far noisier than the brain's defaults allow for. It takes many samples to average that out, and a label
# that favours hard or surprising samples would keep the luckiest ones.
GUNNERY = darwin.Settings(
    population=16, generations=2, short_term=400, label=darwin.FIRST_IN_FIRST_OUT, long_term=4, tolerance=0.3
)
TACTICS = replace(GUNNERY, tolerance=0.4)
STEP_SECONDS = 2.0  # the longest action
BURST_SECONDS = 1.0  # of fire, for one sample of a gun
BEHAVIOUR_CURIOSITY, GUN_CURIOSITY = 0.04, 0.3
_WEAPONS = len(WEAPONS) + 4  # room for four weapons from mods
_DISTANCE_STEP = 100
_BAND = 500  # of distance, in what it tells of its knowledge


def perceive(tick: Tick | None, dealt: int = 0) -> list[float]:
    """The world (contact, damage dealt since the action began), then itself (health, arms). None is death."""
    if tick is None:
        return [1.0, dealt / FULL_HEALTH, 0.0, 0.0]
    return [CONTACT.read(tick), dealt / FULL_HEALTH, (tick.health + tick.armour) / FULL_HEALTH, float(tick.armed)]


def satisfaction(perception: list[float]) -> float:
    """The bot's motivation. The brain is not told it, and has to model it from what it feels."""
    _, dealt, health, armed = perception
    return (dealt + health + armed) / 3


def novelty(samples: float) -> float:
    """Of an action with this many samples in short-term memory. Times a curiosity, it is added to the forecast."""
    return float((samples + 0.25) ** -0.5)


@dataclass(slots=True)
class _Action:
    start: Tick
    behaviour: Behaviour
    seconds: float = 0.0
    dealt: int = 0


class EvolvedTactics(RandomTactics):
    """Takes the behaviour whose imagined outcome satisfies most. Learns from events alone, whoever caused them."""

    def __init__(self, rng: random.Random) -> None:
        super().__init__(StateCoding(), rng)
        self.brain = darwin.Brain(2, 2, len(Behaviour), TACTICS, rng.getrandbits(32))
        self._action: _Action | None = None

    def _choose_anew(self, tick: Tick, allowed: tuple[Behaviour, ...]) -> tuple[Behaviour, Why]:
        if len(allowed) == 1:
            return allowed[0], Why("no other behaviour is open")
        perception = perceive(tick)
        forecast = self.brain.forecast(perception, np.eye(len(Behaviour))[list(allowed)])
        tries = self._tries(perception[0])
        best = int((forecast.satisfaction + [BEHAVIOUR_CURIOSITY * novelty(tries[each]) for each in allowed]).argmax())
        _, dealt, health, _ = FULL_HEALTH * (forecast.perception[best] - perception)
        rule = f"expects {allowed[best].label} to deal {max(dealt, 0):.0f} and change its health by {health:+.0f}"
        exploring = best != int(forecast.satisfaction.argmax())
        return allowed[best], Why(rule, round(float(forecast.satisfaction[best]), 3), exploring)

    def _tries(self, level_of_contact: float) -> list[float]:
        samples = self.brain.world.short_term.inputs
        return list(samples[samples[:, 0] == level_of_contact, -len(Behaviour) :].sum(axis=0))

    def learn(self, event: Event) -> None:
        if self._action and self._action.behaviour is not event.behaviour:
            self._finish(self._action, event.before)
        if event.behaviour is None:
            return
        action = self._action = self._action or _Action(event.before, event.behaviour)
        action.seconds += event.seconds
        action.dealt += event.dealt
        if event.after is None:
            self._finish(action, None if event.died else event.before)
        elif action.seconds >= STEP_SECONDS - 0.01 or self.coding.state(event.after) != self.coding.state(action.start):
            self._finish(action, event.after)

    def _finish(self, action: _Action, end: Tick | None) -> None:
        self._action = None
        after = perceive(end, action.dealt)
        self.brain.learn(perceive(action.start), one_hot(action.behaviour, len(Behaviour)), after, satisfaction(after))

    def rules(self) -> list[dict[str, Any]]:
        """The networks cannot be read, so this asks them about each kind of situation and behaviour that it has met."""
        samples, rules = self.brain.world.short_term.inputs, []
        healths = np.digitize(samples[:, 2], (0.35, 0.7))
        for health, level, armed, behaviour in itertools.product(range(3), range(3), range(2), Behaviour):
            alike = (healths == health) & (samples[:, 0] == level / 2) & (samples[:, 3] == armed)
            if visits := int(samples[alike, 4 + behaviour].sum()):
                forecast = self.brain.forecast(samples[alike, :4].mean(axis=0), one_hot(behaviour, len(Behaviour)))
                situation = ", and ".join(
                    [
                        HEALTH.describe(health / 2, health / 2),
                        CONTACT.describe(level / 2, level / 2),
                        ARMED.describe(armed, armed),
                    ]
                )
                value = round(float(forecast.satisfaction[0]), 3)
                rules.append({"if": situation, "then": behaviour.label, "value": value, "visits": visits})
        return sorted(rules, key=lambda rule: -rule["visits"])


@dataclass(slots=True)
class _Burst:
    seconds: float = 0.0
    damage: float = 0.0


class EvolvedGunnery:
    """A second world model: the damage a second of a gun at a distance. Its inputs are the distance, then the gun."""

    def __init__(self, rng: random.Random) -> None:
        self.model = darwin.Model(1 + 2 * _WEAPONS, 1, GUNNERY, rng.getrandbits(32))
        self.weapons = Numbering(_WEAPONS, WEAPONS)
        self._bursts: defaultdict[int, _Burst] = defaultdict(_Burst)
        self._situation: object = None
        self._choice: Choice

    def choose(self, tick: Tick) -> Choice:
        distance = _DISTANCE_STEP * round(fighting_distance(tick) / _DISTANCE_STEP)
        situation = distance, tick.guns, tick.weapon, tick.unseen_for < 1, self.model.iterations
        if situation != self._situation:
            numbers = [self._number(gun) for gun in tick.guns]
            tries = self.model.short_term.inputs.sum(axis=0)[1:].tolist()
            rates = self.model.predict([_inputs(number, distance) for number in numbers])[:, 0].tolist()
            values = {
                gun: FULL_HEALTH * ((max(rate, 0) if tries[number] else 0) + GUN_CURIOSITY * novelty(tries[number]))
                for gun, number, rate in zip(tick.guns, numbers, rates, strict=True)
            }
            self._situation, self._choice = situation, best_gun(values, tick)
        return self._choice

    def learn(self, event: Event) -> None:
        """Misses count. Damage that lands after a burst has closed goes into that gun's next one."""
        if event.gun is None:
            return
        number = self._number(event.gun)
        burst = self._bursts[number]
        burst.seconds += event.seconds * event.firing
        burst.damage += event.gun_damage / (1 + event.before.amplified)
        if burst.seconds >= BURST_SECONDS - 0.01:
            self.model.learn(_inputs(number, event.gun_distance), [burst.damage / FULL_HEALTH / burst.seconds])
            del self._bursts[number]

    def _number(self, gun: Gun) -> int:
        return 2 * self.weapons.number(gun.weapon) + gun.alt

    def rules(self) -> list[dict[str, Any]]:
        """What the model predicts for each gun and band of distance that short-term memory has samples of."""
        cells: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
        samples = self.model.short_term.inputs
        for sample, rate in zip(samples, self.model.predict(samples)[:, 0].tolist(), strict=True):
            band = min(int(sample[0] * FARTHEST), int(FARTHEST) - 1) // _BAND
            cells[int(sample[1:].argmax()), band].append(rate)
        return [
            {
                "weapon": Gun(self.weapons.name(number // 2), bool(number % 2)).label,
                "low": band * _BAND,
                "high": (band + 1) * _BAND,
                "value": round(FULL_HEALTH * max(sum(rates) / len(rates), 0), 1),
                "seconds": len(rates) * BURST_SECONDS,
            }
            for (number, band), rates in sorted(cells.items(), key=lambda cell: -len(cell[1]))
        ]


def _inputs(gun: int, distance: float) -> list[float]:
    return [scaled(distance), *one_hot(gun, 2 * _WEAPONS)]


class DarwinBot(Bot):
    """Behaviour and weapon by the Multilevel Darwinist Brain."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.tactics, self.gunnery = EvolvedTactics(self.rng), EvolvedGunnery(self.rng)
        self.memories |= {
            "brain": self.tactics.brain,
            "gun model": self.gunnery.model,
            "weapon names": self.gunnery.weapons,
        }

    def decide(self, tick: Tick) -> Decision:
        behaviour, why = self.tactics.choose(tick)
        gun, ranking = self.gunnery.choose(tick)
        return Decision(behaviour, gun, why._replace(ranking=ranking))

    def learn(self, event: Event) -> None:
        self.tactics.learn(event)
        self.gunnery.learn(event)

    def knowledge(self) -> dict[str, Any]:
        facts = [
            f"The {name} model has had {model.iterations} iterations, errs by {model.error:.2f} on short-term memory, "
            f"has {len(model.long_term)} in long-term memory, and has detected {len(model.changes)} changes."
            for name, model in {**self.tactics.brain.models, "gun": self.gunnery.model}.items()
        ]
        return {"rules": self.tactics.rules(), "weapons": self.gunnery.rules(), "facts": facts}
