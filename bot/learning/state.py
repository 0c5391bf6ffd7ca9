"""The state on which a behaviour is chosen, and the behaviours that make sense in it."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.decision import AnyBehaviour, Behaviour
from bot.tick import FULL_HEALTH, Tick

State = tuple[float, ...]

RUN_AROUND, COLLECT_ITEMS = Behaviour.RUN_AROUND, Behaviour.COLLECT_ITEMS
ESCAPE, ENGAGE = Behaviour.ESCAPE, Behaviour.ENGAGE
PAPER_BEHAVIOURS = (RUN_AROUND, COLLECT_ITEMS, ESCAPE, ENGAGE)
LATELY_SECONDS = 3.0  # for this long, an enemy counts as just lost from sight


class Feature(NamedTuple):
    """One element of a state, which takes evenly spaced values from 0 to 1.

    A memory file holds its name, its levels' names and its thresholds, and is refused once the last two differ.
    """

    name: str
    levels: Mapping[str, str]  # the name and the phrase of each, lowest first
    level: Callable[[Tick, Sequence[float]], int]  # the number of a tick's level, given the thresholds
    thresholds: tuple[float, ...] = ()

    def read(self, tick: Tick) -> float:
        return self.level(tick, self.thresholds) / (len(self.levels) - 1)

    @property
    def definition(self) -> dict[str, Any]:
        return {"levels": list(self.levels), "thresholds": list(self.thresholds)}

    def describe(self, low: float, high: float) -> str:
        """Empty if the range covers every value, so that a rule does not depend on this feature."""
        phrases = list(self.levels.values())
        first, last = (round(end * (len(phrases) - 1)) for end in (low, high))
        if last - first == len(phrases) - 1:
            return ""
        if last - first > 1:  # a range of numbers
            return f"{phrases[first]} to {phrases[last].split()[-1]}"
        return " or ".join(phrases[first : last + 1])


def flag(name: str, no: str, yes: str, holds: Callable[[Tick], bool]) -> Feature:
    """A feature with two levels."""
    return Feature(name, {"no": no, "yes": yes}, lambda tick, _: holds(tick))


HEALTH = Feature(
    "health",
    {"low": "health is low", "middling": "health is middling", "high": "health is high"},
    lambda tick, edges: bisect(edges, tick.health),
    (35, 70),
)
HEALTH_IN_TENTHS = Feature(
    "health in tenths",
    {str(10 * tenth): f"health is about {10 * tenth}" for tenth in range(11)},
    lambda tick, full: round(10 * round(min(max(tick.health / full[0], 0), 1), 1)),
    (FULL_HEALTH,),
)
CONTACT = Feature(
    "contact",
    {"none": "no enemy about", "lost": "the enemy just lost from sight", "fight": "in a fight"},
    lambda tick, lately: 2 if tick.threatened else tick.unseen_for < lately[0],
    (LATELY_SECONDS,),
)
ARMED = flag("armed", "has only its starting weapons", "has a picked-up weapon with ammo", lambda tick: tick.armed)
HURT = flag("hurt", "not being damaged", "being damaged", lambda tick: tick.hurt)
IN_SIGHT = flag("in sight", "no enemy in sight", "an enemy in sight", lambda tick: tick.enemy is not None)
THREATENED = flag("threatened", "not in a fight", "in a fight", lambda tick: tick.threatened)


def doing(behaviour: AnyBehaviour) -> Feature:
    """Whether this is the behaviour in force."""
    label = behaviour.label
    return flag(f"doing {label}", "", f"its behaviour is {label}", lambda tick: tick.behaviour == behaviour)


class StateCoding:
    """What a learner sees and may do. This is the paper's state, with sight and damage merged."""

    watched: tuple[Feature, ...] = (HEALTH, CONTACT, ARMED)  # a behaviour is kept while these stay the same
    unwatched: tuple[Feature, ...] = ()
    coarse: tuple[Feature, ...] = (CONTACT,)  # those that coarse rules look at, together
    behaviours: tuple[AnyBehaviour, ...] = PAPER_BEHAVIOURS  # a memory's actions, in order
    step_seconds = 2.0  # the longest that a behaviour is kept
    _latest: tuple[Tick | None, State] = None, ()  # learning and choosing both ask for each tick's state

    def __getstate__(self) -> dict[str, Any]:
        """A tick cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "_latest"}

    @property
    def features(self) -> tuple[Feature, ...]:
        return *self.watched, *self.unwatched

    @property
    def feature_names(self) -> dict[str, Any]:
        """With their definitions, as a memory file holds them."""
        return {feature.name: feature.definition for feature in self.features}

    @property
    def coarse_names(self) -> list[list[str]]:
        """The features of each field of coarse rules: none, for what holds in any state, and those of `coarse`."""
        names = [feature.name for feature in self.coarse if feature in self.features]
        return [[], names] if names else [[]]

    @property
    def behaviour_names(self) -> list[str]:
        return [behaviour.label for behaviour in self.behaviours]

    def state(self, tick: Tick) -> State:
        """The values of the watched features."""
        read, state = self._latest
        if tick is not read:
            state = tuple([feature.read(tick) for feature in self.watched])
            self._latest = tick, state
        return state

    def cue(self, tick: Tick) -> State:
        """The values of all the features: what procedural memory is given."""
        state = self.state(tick)
        return (*state, *[feature.read(tick) for feature in self.unwatched]) if self.unwatched else state

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        if tick.threatened:
            return (COLLECT_ITEMS, ESCAPE, ENGAGE) if tick.item else (ESCAPE, ENGAGE)
        idle = (RUN_AROUND, COLLECT_ITEMS) if tick.item else (RUN_AROUND,)
        return (*idle, ENGAGE) if tick.unseen_for < LATELY_SECONDS else idle

    def describe(self, low: Sequence[float], high: Sequence[float]) -> str:
        phrases = map(Feature.describe, self.features, low, high)
        return ", and ".join(filter(None, phrases)) or "anything"


class PaperCoding(StateCoding):
    """The state of the paper's Figure 9 and Table I. Every behaviour is always allowed."""

    watched = (HEALTH_IN_TENTHS, HURT, IN_SIGHT, ARMED)
    unwatched = tuple(map(doing, PAPER_BEHAVIOURS))

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return self.behaviours


class FightCoding(StateCoding):
    """membot++'s: few states, so that their rules are sound after few fights."""

    watched = (THREATENED, ARMED)
    coarse = (THREATENED,)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return (ENGAGE, COLLECT_ITEMS, ESCAPE) if tick.threatened else (COLLECT_ITEMS,)
