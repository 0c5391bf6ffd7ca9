"""The state on which a behaviour is chosen, and the behaviours that make sense in it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.builtin.advancebot import PURSUIT_SECONDS
from bot.decision import Behaviour
from bot.tick import FULL_HEALTH, Tick

RUN_AROUND, COLLECT_ITEMS, ESCAPE, ENGAGE = Behaviour


class Feature(NamedTuple):
    """One element of a state, which takes evenly spaced values from 0 to 1."""

    phrases: tuple[str, ...]  # for each value, lowest first

    def describe(self, low: float, high: float) -> str:
        """Empty if the range covers every value, so that a rule does not depend on this feature."""
        first, last = (round(end * (len(self.phrases) - 1)) for end in (low, high))
        if last - first == len(self.phrases) - 1:
            return ""
        if last - first > 1:  # a range of numbers
            return f"{self.phrases[first]} to {self.phrases[last].split()[-1]}"
        return " or ".join(self.phrases[first : last + 1])


State = tuple[float, ...]

HEALTH = Feature(("health is low", "health is middling", "health is high"))
HURT = Feature(("not being damaged", "being damaged"))
IN_SIGHT = Feature(("no enemy in sight", "an enemy in sight"))
ARMED = Feature(("has only its starting weapons", "has a picked-up weapon with ammo"))
CONTACT = Feature(("no enemy about", "the enemy just lost from sight", "in a fight"))


class StateCoding:
    """The default state: the paper's, with sight and damage merged, and without the present behaviour."""

    features: tuple[Feature, ...] = (HEALTH, CONTACT, ARMED)

    def state(self, tick: Tick) -> State:
        return (tick.health >= 35) / 2 + (tick.health >= 70) / 2, contact(tick), float(tick.armed)

    def cue(self, tick: Tick) -> State:
        """What procedural memory is given. A behaviour is kept for as long as `state` stays the same."""
        return self.state(tick)

    def allowed(self, tick: Tick) -> tuple[Behaviour, ...]:
        if tick.threatened:
            return (COLLECT_ITEMS, ESCAPE, ENGAGE) if tick.item else (ESCAPE, ENGAGE)
        idle = (RUN_AROUND, COLLECT_ITEMS) if tick.item else (RUN_AROUND,)
        return (*idle, ENGAGE) if tick.unseen_for < PURSUIT_SECONDS else idle

    def describe(self, low: Sequence[float], high: Sequence[float]) -> str:
        phrases = map(Feature.describe, self.features, low, high)
        return ", and ".join(filter(None, phrases)) or "anything"


class PaperCoding(StateCoding):
    """The state of the paper's Figure 9 and Table I. Every behaviour is always allowed."""

    features = (
        Feature(tuple(f"health is about {10 * tenth}" for tenth in range(11))),
        HURT,
        IN_SIGHT,
        ARMED,
        *(Feature(("", f"its behaviour is {each.label}")) for each in Behaviour),
    )

    def state(self, tick: Tick) -> State:
        health = round(min(max(tick.health / FULL_HEALTH, 0), 1), 1)
        return health, float(tick.hurt), float(tick.enemy is not None), float(tick.armed)

    def cue(self, tick: Tick) -> State:
        return (*self.state(tick), *(float(tick.behaviour is each) for each in Behaviour))

    def allowed(self, tick: Tick) -> tuple[Behaviour, ...]:
        return tuple(Behaviour)


def contact(tick: Tick) -> float:
    return 1.0 if tick.threatened else 0.5 if tick.unseen_for < PURSUIT_SECONDS else 0.0
