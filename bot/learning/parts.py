"""What the built-in bots are composed of: learners, and the protocols of the parts that decide."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol, runtime_checkable

from bot.base import Bot, BotError
from bot.body.gun_choice import Selection
from bot.body.item_planner import ItemGoal, ItemValues
from bot.decision import AimName, AnyBehaviour, Decision, Why
from bot.gun import Gun
from bot.knowledge import Entries
from bot.senses.items import KnownItem
from bot.tick import Event, Tick
from gamebots_client import Vec
from memory import Event as StoredEvent
from memory import Memory, State
from memory.checks import Floats


class Expectation(NamedTuple):
    """Where a hidden enemy is likely to appear, and the distances for which to choose a gun."""

    place: Vec
    distances: Sequence[float] | Floats
    weights: Sequence[float] | Floats | None = None  # of the distances; by default they count alike
    episode: int | None = None  # the recalled one that says so
    episode_time: tuple[int, float] | None = None  # as in `Why`
    reason: str = ""  # a sentence that says what the prediction rests on


class Enemy(Protocol):
    """The part of membot++ that decides where to look."""

    def expect(self, tick: Tick) -> Expectation | None:
        """Returns where a hidden enemy will appear, or None if it is in sight or nothing is known. Asked each tick."""


class Guns(Protocol):
    """The part of membot++ that chooses the gun and the aim."""

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        """Returns one of `tick.guns` with its reasons, and how to aim it. Asked each tick."""

    def firepower(self, guns: tuple[Gun, ...], optimistic: bool) -> float:
        """Returns the damage a second of a bot that has these guns; if `optimistic`, with any exploration bonus."""


class Items(ItemValues, Protocol):
    """The part of membot++ that tells the item planner what items are worth and when they return."""

    def describe(self, item: KnownItem, tick: Tick) -> str:
        """Returns what is known of the chosen item, such as "adds 25 points", or an empty text."""


class Fighting(Protocol):
    """The part of membot++ that chooses the behaviour in a fight."""

    def fight(self, tick: Tick, goal: ItemGoal) -> tuple[AnyBehaviour, Why]:
        """Returns a behaviour and its reasons. Collecting makes for `goal.item`. Asked each tick of a fight."""


class Dodging(Protocol):
    """The part of membot++ that decides when to leave a projectile's path."""

    def dodge(self, tick: Tick) -> Why | None:
        """Returns the reasons for evading, or None to carry on. Asked each tick."""


class Roles(Protocol):
    """The part of membot++ that chooses a role in capture the flag."""

    def role(self, tick: Tick) -> tuple[AnyBehaviour, Why]:
        """Returns a flag behaviour, or `FIGHT` to play as in a duel, and the reasons. Asked each tick of that game."""


@runtime_checkable
class Semantic(Protocol):
    """A learner with these methods is a semantic memory, and membot++ shows it the events of its episodic memory."""

    def observe(self, event: StoredEvent) -> None:
        """Takes an episode's next event, whose values are those of a `Trace`."""

    def end_episode(self) -> None:
        """Is called after an episode's last event."""


class Tactics(Protocol):
    def choose(self, tick: Tick) -> Decision:
        """A behaviour with its reasons and particulars, but for the gun."""


class GunChoice(Protocol):
    def select(self, tick: Tick) -> Selection: ...


class Learner:
    """A part of a bot that has memories."""

    exploring = True
    """Whether it may try an option that it does not think the best. A `ComposedBot` sets it from `learning`."""

    @property
    def memories(self) -> Mapping[str, Memory]:
        """What a memory file keeps of it, by name."""
        return {}

    def learn(self, event: Event) -> None:
        """Gets every event. A semantic memory waits for the episode's playback instead."""

    def knowledge(self) -> Entries:
        return {}

    def refresh(self) -> None:
        """Drops whatever it has worked out from its memories, since they have changed."""

    def replace(self, name: str, memory: Memory) -> None:
        """Takes another memory in place of one of its own, if it can."""
        raise BotError(f"This bot's {name!r} memory cannot be replaced. Give yours another name in self.memories.")


class Part(Learner):
    """A base for a part of membot++. It is made with the bot, whose `rng`, `settings` and `episodes` it may use."""

    def __init__(self, bot: Bot) -> None:
        self.bot: Any = bot

    @cached_property
    def memories(self) -> dict[str, Memory]:
        """What a memory file keeps of it, by name. Assign to it, or add to it."""
        return {}


class Carried(Learner):
    """Carries the saved memories of a part that is not in use from a load to the next save."""

    def __init__(self, names: Iterable[str]) -> None:
        self._states = {name: _CarriedState() for name in names}

    @property
    def memories(self) -> Mapping[str, Memory]:
        return self._states


class _CarriedState:
    def __init__(self) -> None:
        self._state: State = {}

    def state(self) -> State:
        return self._state

    def restore(self, state: State) -> None:
        self._state = state
