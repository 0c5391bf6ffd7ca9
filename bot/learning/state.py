"""This module defines the state on which a learner chooses, and the options that it may take in each state."""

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
    """A `Feature` is one element of a state that has a few named levels, which a memory sees as evenly spaced numbers.

    A memory file holds the feature's name, its levels' names and its thresholds. The file is refused once the levels or
    the thresholds differ.

    Attributes:
        name: The name by which a memory file knows the feature.
        levels: The name of each level, lowest first, with the phrase that describes it in a rule. There must be at
            least two.
        level: A function that is given a tick and the thresholds, and returns the number of the tick's level, from 0.
        thresholds: Any numbers that `level` needs, such as the boundaries between the levels.
    """

    name: str
    levels: Mapping[str, str]
    level: Callable[[Tick, Sequence[float]], int]
    thresholds: tuple[float, ...] = ()

    def read(self, tick: Tick) -> float:
        """Return the feature's value at `tick`, from 0 for the lowest level to 1 for the highest."""
        return self.level(tick, self.thresholds) / (len(self.levels) - 1)

    @property
    def definition(self) -> dict[str, Any]:
        """Return the levels' names and the thresholds, as a memory file holds them."""
        return {"levels": list(self.levels), "thresholds": list(self.thresholds)}

    def describe(self, low: float, high: float) -> str:
        """Return the levels from `low` to `high` in words, or an empty string if that is all of them.

        Both ends are values from 0 to 1, as `read` returns them.
        """
        phrases = list(self.levels.values())
        top = len(phrases) - 1
        first, last = round(low * top), round(high * top)
        if last - first == top:
            return ""
        if last - first > 1:  # a range of numbers
            return f"{phrases[first]} to {phrases[last].split()[-1]}"
        return " or ".join(phrases[first : last + 1])


class Measure(NamedTuple):
    """A `Measure` is one element of a state that is a raw number, such as a distance.

    It has no thresholds, because a memory forms its own ranges. A memory file is refused once the measure's `low` or
    `high` differs.

    Attributes:
        name: The name by which rules and memory files refer to the measure.
        value: A function that returns the number for a tick.
        low: The number that is scaled to 0. A lower one is clipped to it.
        high: The number that is scaled to 1. A higher one is clipped to it.
        unit: The unit that follows the number in a rule, such as "s".
    """

    name: str
    value: Callable[[Tick], float]
    low: float
    high: float
    unit: str = ""

    def read(self, tick: Tick) -> float:
        """Return the measure's value at `tick`, scaled to the range from 0 to 1."""
        return min(max((self.value(tick) - self.low) / (self.high - self.low), 0.0), 1.0)

    @property
    def definition(self) -> dict[str, Any]:
        """Return the measure's range, as a memory file holds it."""
        return {"low": self.low, "high": self.high}

    def describe(self, low: float, high: float, verb: str = "is") -> str:
        """Return the scaled values from `low` to `high` in words, or an empty string if that is all of them.

        The `verb` follows the measure's name.
        """
        if high - low > 1 - 1e-9:
            return ""
        size = self.high - self.low
        digits, unit = 0 if size >= 20 else 2, f" {self.unit}" if self.unit else ""
        first, last = f"{self.low + size * low:.{digits}f}", f"{self.low + size * high:.{digits}f}"
        if high > 1 - 1e-9:
            return f"{self.name} {verb} {first}{unit} or more"
        return f"{self.name} {verb} {first}{'' if first == last else f' to {last}'}{unit}"


AnyFeature = Feature | Measure


def flag(name: str, no: str, yes: str, holds: Callable[[Tick], bool]) -> Feature:
    """Return a feature that has two levels.

    Args:
        name: The name by which a memory file knows the feature.
        no: The phrase that describes the state when `holds` is false.
        yes: The phrase that describes the state when `holds` is true.
        holds: A function that is given a tick, and returns whether the feature is present.
    """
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
    """Return a feature that says whether this behaviour is the one in force."""
    label = behaviour.label
    return flag(f"doing {label}", "", f"its behaviour is {label}", lambda tick: tick.behaviour == behaviour)


class StateCoding:
    """A `StateCoding` says which features a learner sees, and which behaviours it may choose.

    This base class has the paper's state, except that seeing the enemy and being damaged are merged into one feature.
    To change it, make a subclass that sets the attributes below, and perhaps overrides `allowed`.

    Attributes:
        watched: The features whose change ends a step, so that the learner chooses again.
        unwatched: Further features that the memory sees, but whose change does not end a step. A `Measure` belongs
            here, since it changes on nearly every tick.
        coarse: The features that each get coarse categories of their own, from which rules with few steps borrow.
        behaviours: The memory's actions, in order. They are behaviours, or options of any other kind.
        step_seconds: The longest that a choice is kept, in game seconds.
    """

    watched: tuple[AnyFeature, ...] = (HEALTH, CONTACT, ARMED)
    unwatched: tuple[AnyFeature, ...] = ()
    coarse: tuple[AnyFeature, ...] = (CONTACT,)
    behaviours: tuple[Any, ...] = PAPER_BEHAVIOURS
    step_seconds = 2.0
    _latest: tuple[Tick | None, State] = None, ()  # learning and choosing both ask for each tick's state

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the latest tick, which cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "_latest"}

    @property
    def features(self) -> tuple[AnyFeature, ...]:
        """Return all the features in the order in which the memory sees them: the watched, then the unwatched."""
        return *self.watched, *self.unwatched

    @property
    def feature_names(self) -> dict[str, Any]:
        """Return the name of each feature with its definition, as a memory file holds them."""
        return {feature.name: feature.definition for feature in self.features}

    @property
    def coarse_names(self) -> list[list[str]]:
        """Return the names of the features that each kind of coarse category looks at.

        The first kind looks at none, and so holds in any state. Each feature in `coarse` gives one more kind.
        """
        return [[], *([feature.name] for feature in self.coarse if feature in self.features)]

    @property
    def behaviour_names(self) -> list[str]:
        """Return the name of each behaviour, which is its `label` if it has one, and otherwise its text."""
        return [str(getattr(behaviour, "label", behaviour)) for behaviour in self.behaviours]

    def numbers(self, behaviours: Iterable[Any]) -> list[int]:
        """Return the numbers by which the memory knows some `behaviours`."""
        return [self.behaviours.index(behaviour) for behaviour in behaviours]

    def state(self, tick: Tick) -> State:
        """Return the values of the watched features at `tick`."""
        read, state = self._latest
        if tick is not read:
            state = tuple([feature.read(tick) for feature in self.watched])
            self._latest = tick, state
        return state

    def cue(self, tick: Tick) -> State:
        """Return the values of all the features at `tick`. This is the state that procedural memory is given."""
        state = self.state(tick)
        return (*state, *[feature.read(tick) for feature in self.unwatched]) if self.unwatched else state

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        """Return the behaviours that may be chosen at `tick`.

        In a fight the bot may escape or engage, and otherwise it may run around. It may also engage an enemy that was
        in sight within the last 3 seconds, and collect whenever it has an item to go to.
        """
        if tick.threatened:
            return (COLLECT_ITEMS, ESCAPE, ENGAGE) if tick.item else (ESCAPE, ENGAGE)
        idle = (RUN_AROUND, COLLECT_ITEMS) if tick.item else (RUN_AROUND,)
        return (*idle, ENGAGE) if tick.unseen_for < LATELY_SECONDS else idle

    def describe(self, low: Sequence[float], high: Sequence[float]) -> str:
        """Return a rule's condition in words, given the `low` and the `high` end of its range in each feature."""
        phrases = [each.describe(first, last) for each, first, last in zip(self.features, low, high, strict=True)]
        return ", and ".join(filter(None, phrases)) or "anything"


class Coding(StateCoding):
    """A `Coding` describes a choice among options of any kind, all of which are always allowed.

    Args:
        options: The options. Each is named by its `label` if it has one, and otherwise by its text.
        features: The features and measures that the memory sees. An option is chosen anew when a `Feature` changes its
            level.
        step_seconds: The longest that an option is kept, in game seconds.
    """

    def __init__(self, options: Iterable[Any], features: Iterable[AnyFeature], step_seconds: float = 2.0) -> None:
        self.behaviours, self.coarse, self.step_seconds = tuple(options), tuple(features), step_seconds
        self.watched = tuple(each for each in self.coarse if isinstance(each, Feature))
        self.unwatched = tuple(each for each in self.coarse if not isinstance(each, Feature))

    def allowed(self, tick: Tick) -> tuple[Any, ...]:
        """Return all the options, whatever the `tick`."""
        return self.behaviours


class RawCoding(StateCoding):
    """`RawCoding` is the state of rlbot, rlbot++ and membot, in which health and time are raw numbers."""

    watched = (THREATENED, ARMED)
    unwatched = (LIFE, UNSEEN)
    coarse = (THREATENED,)


class PaperCoding(StateCoding):
    """`PaperCoding` is the state of the paper's Figure 9 and Table I. Every behaviour is always allowed."""

    watched = (HEALTH_IN_TENTHS, HURT, IN_SIGHT, ARMED)
    unwatched = tuple(map(doing, PAPER_BEHAVIOURS))

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return self.behaviours


class FightCoding(StateCoding):
    """`FightCoding` has membot++'s behaviours, and the two features that it had in version 2 of the memory file."""

    watched = (THREATENED, ARMED)
    coarse: tuple[AnyFeature, ...] = (THREATENED,)

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return (ENGAGE, COLLECT_ITEMS, ESCAPE) if tick.threatened else (COLLECT_ITEMS,)
