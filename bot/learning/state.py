"""The state on which a behaviour is chosen, and the behaviours that make sense in it."""

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.decision import AnyBehaviour, Behaviour
from bot.learning.distance import FARTHEST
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
        top = len(phrases) - 1
        first, last = round(low * top), round(high * top)
        if last - first == top:
            return ""
        if last - first > 1:  # a range of numbers
            return f"{phrases[first]} to {phrases[last].split()[-1]}"
        return " or ".join(phrases[first : last + 1])


class Measure(NamedTuple):
    """One element of a state that is a raw number. It is scaled from the range `low` to `high`, and clipped to that.

    It has no thresholds: a memory forms its own ranges. A memory file is refused once its `low` or `high` differs.
    """

    name: str
    value: Callable[[Tick], float]
    low: float
    high: float
    unit: str = ""

    def read(self, tick: Tick) -> float:
        return min(max((self.value(tick) - self.low) / (self.high - self.low), 0.0), 1.0)

    @property
    def definition(self) -> dict[str, Any]:
        return {"low": self.low, "high": self.high}

    def describe(self, low: float, high: float) -> str:
        """Returns a range of scaled values in words, or nothing if it covers every value."""
        if high - low > 1 - 1e-9:
            return ""
        size = self.high - self.low
        digits, unit = 0 if size >= 20 else 2, f" {self.unit}" if self.unit else ""
        first, last = f"{self.low + size * low:.{digits}f}", f"{self.low + size * high:.{digits}f}"
        if high > 1 - 1e-9:
            return f"{self.name} is {first}{unit} or more"
        return f"{self.name} is {first}{unit}" if first == last else f"{self.name} is {first} to {last}{unit}"


AnyFeature = Feature | Measure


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
LIFE = Measure("health with armour", lambda tick: tick.health + tick.armour, 0, 250)
DISTANCE = Measure("distance", lambda tick: FARTHEST if tick.distance is None else tick.distance, 0, FARTHEST)
UNSEEN = Measure("time unseen", lambda tick: tick.unseen_for, 0, 10, "s")


def doing(behaviour: AnyBehaviour) -> Feature:
    """Whether this is the behaviour in force."""
    label = behaviour.label
    return flag(f"doing {label}", "", f"its behaviour is {label}", lambda tick: tick.behaviour == behaviour)


class StateCoding:
    """What a learner sees and may do. This is the paper's state, with sight and damage merged."""

    watched: tuple[AnyFeature, ...] = (HEALTH, CONTACT, ARMED)  # a behaviour is kept while these stay the same
    unwatched: tuple[AnyFeature, ...] = ()
    coarse: tuple[AnyFeature, ...] = (CONTACT,)  # each of these has coarse categories of its own
    behaviours: tuple[Any, ...] = PAPER_BEHAVIOURS  # a memory's actions, in order: behaviours, or any other options
    step_seconds = 2.0  # the longest that a behaviour is kept
    _latest: tuple[Tick | None, State] = None, ()  # learning and choosing both ask for each tick's state

    def __getstate__(self) -> dict[str, Any]:
        """A tick cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "_latest"}

    @property
    def features(self) -> tuple[AnyFeature, ...]:
        return *self.watched, *self.unwatched

    @property
    def feature_names(self) -> dict[str, Any]:
        """With their definitions, as a memory file holds them."""
        return {feature.name: feature.definition for feature in self.features}

    @property
    def coarse_names(self) -> list[list[str]]:
        """The features of each kind of coarse category: none, for what holds in any state, and each of `coarse`."""
        return [[], *([feature.name] for feature in self.coarse if feature in self.features)]

    @property
    def behaviour_names(self) -> list[str]:
        return [str(getattr(behaviour, "label", behaviour)) for behaviour in self.behaviours]

    def numbers(self, behaviours: Iterable[Any]) -> list[int]:
        """Returns a memory's numbers for some behaviours."""
        return [self.behaviours.index(behaviour) for behaviour in behaviours]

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
        phrases = [each.describe(first, last) for each, first, last in zip(self.features, low, high, strict=True)]
        return ", and ".join(filter(None, phrases)) or "anything"


class Coding(StateCoding):
    """The coding of a choice among any `options`, which are always open and are named by their `label` or as text.

    An option is kept until a feature with levels changes, or for `step_seconds`.
    """

    def __init__(self, options: Iterable[Any], features: Iterable[AnyFeature], step_seconds: float = 2.0) -> None:
        self.behaviours, self.coarse, self.step_seconds = tuple(options), tuple(features), step_seconds
        self.watched = tuple(each for each in self.coarse if isinstance(each, Feature))
        self.unwatched = tuple(each for each in self.coarse if not isinstance(each, Feature))

    def allowed(self, tick: Tick) -> tuple[Any, ...]:
        return self.behaviours


class RawCoding(StateCoding):
    """The state of rlbot, rlbot++ and membot, in which health and time are raw numbers."""

    watched = (THREATENED, ARMED)
    unwatched = (LIFE, UNSEEN)
    coarse = (THREATENED, ARMED, LIFE, UNSEEN)


class PaperCoding(StateCoding):
    """The state of the paper's Figure 9 and Table I. Every behaviour is always allowed."""

    watched = (HEALTH_IN_TENTHS, HURT, IN_SIGHT, ARMED)
    unwatched = tuple(map(doing, PAPER_BEHAVIOURS))

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return self.behaviours


class FightCoding(StateCoding):
    """The behaviours that are open to membot++, with the two features that it had in version 2 of the memory file."""

    watched = (THREATENED, ARMED)
    coarse: tuple[AnyFeature, ...] = (THREATENED,)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return (ENGAGE, COLLECT_ITEMS, ESCAPE) if tick.threatened else (COLLECT_ITEMS,)
