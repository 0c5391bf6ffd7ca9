"""This module defines the interfaces from which the learning bots are put together.

`Enemy`, `Guns`, `Items`, `Fighting`, `Dodging` and `Roles` are the protocols of membot++'s six parts. A part need not
inherit from its protocol, and only has to have the methods. One that learns should extend `Part`. `Tactics` and
`GunChoice` are the two parts of the simpler bots.
"""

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
    """An `Expectation` predicts where a hidden enemy will appear. The part `enemy` returns it.

    The simplest is `Expectation(place, [math.dist(place, tick.location)])`. The last three fields only explain the
    prediction, and have no effect on play.

    Attributes:
        place: The location `(x, y, z)` at which the enemy is expected. The bot faces it, and the item planner discounts
            the items that are nearer to it than to the bot.
        distances: One or more distances from the bot at which the enemy may appear, in Unreal units. The learned `guns`
            part prepares the gun that is best on average over them.
        weights: The relative likelihood of each of the `distances`. With None, they are equally likely.
        episode: The number of the recalled episode on which the prediction is based, or None.
        episode_time: When the recalled event happened: how many matches ago, and at which game time in seconds. It is
            None if that is not known.
        reason: A sentence that says what the prediction is based on, which the viewer shows.
    """

    place: Vec
    distances: Sequence[float] | Floats
    weights: Sequence[float] | Floats | None = None
    episode: int | None = None
    episode_time: tuple[int, float] | None = None
    reason: str = ""


class Enemy(Protocol):
    """`Enemy` is the protocol of the part `enemy`, which predicts where a hidden enemy will appear.

    The prediction decides where membot++ looks and which gun it holds ready, and affects which item it goes for.
    """

    def expect(self, tick: Tick) -> Expectation | None:
        """Predict where the enemy will appear. This is called on every tick, before any other part is asked.

        Args:
            tick: What the bot knows now. `tick.last_enemy` says where and when the enemy was last seen or heard.

        Returns:
            The prediction, or None if there is none. Return None while an enemy is in sight (`tick.enemy`), or else the
                gun is chosen for the predicted distances and not for the real one.
        """


class Guns(Protocol):
    """`Guns` is the protocol of the part `guns`, which chooses the gun and the aim.

    A gun is a weapon together with one of its two fire modes. The body changes weapons and pulls the trigger.
    """

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        """Choose the gun to hold and how to aim it. This is called on every tick, in a fight or not.

        Changing weapons stops the fire for about half a second, so avoid changing back and forth. The helper
        `bot.body.gun_choice.select_best` makes a `Selection` from a value for each gun, and allows for that.

        Args:
            tick: What the bot knows now. `tick.guns` lists the guns that have ammunition, and `tick.distance` is the
                distance to the enemy in sight, or None.
            expected: What the part `enemy` predicts for a hidden enemy, or None.

        Returns:
            A pair of a `Selection`, which holds one of `tick.guns` and the reasons for it, and the aim. The aim is
                `"lock"` to let the server aim, `"lead"` to fire at where the enemy will be, or `"hold"` not to fire.
        """

    def firepower(self, guns: tuple[Gun, ...], optimistic: bool) -> float:
        """Estimate the damage per second of a bot that could choose among some guns.

        The learned `items` part values a weapon by how much it would raise this figure, and keeps each answer until the
        episode ends. The scripted `items` part does not call this.

        Args:
            guns: The guns to choose among. They may include some that the bot does not have, or has never fired.
            optimistic: Whether to include an exploration bonus for little-tried guns, so that the bot fetches them. A
                part that has no such bonus can ignore this.

        Returns:
            The points of damage per second at the usual fighting distances, which must not be negative.
        """


class Items(ItemValues, Protocol):
    """`Items` is the protocol of the part `items`, which says what items are worth and when they return.

    The part does not choose an item. The item planner does that about twice a second: it calls `worths` and `back_at`,
    and takes the trip with the most worth per second.

    The scale of the worths matters, because the learned `fighting` part weighs them against its own values. In the
    built-in parts, an item's worth is about the natural logarithm of the factor by which it makes the bot stronger. So
    25 points of health are worth `log(75 / 50)`, or 0.4, to a bot that has 50 and no armour.
    """

    def describe(self, item: KnownItem, tick: Tick) -> str:
        """Say what is known of the item that the planner chose. The viewer shows it, and it has no effect on play.

        Args:
            item: The chosen item. `item.pickup` is its kind.
            tick: What the bot knows now.

        Returns:
            Words that can follow "the health pack, which", such as `"adds 25 points"`, or an empty text.
        """


class Fighting(Protocol):
    """`Fighting` is the protocol of the part `fighting`, which chooses how membot++ moves in a fight.

    The bot is in a fight while `tick.threatened` is true: an enemy is in sight, or the bot has just been hurt. The gun
    fires whatever the behaviour is.
    """

    def fight(self, tick: Tick, goal: ItemGoal) -> tuple[AnyBehaviour, Why]:
        """Choose the behaviour for one tick of a fight.

        This is not called while the bot evades a projectile or follows a flag behaviour. So a part that learns should
        take what the bot really did from `event.behaviour`, and not from its own last answer.

        Args:
            tick: What the bot knows now.
            goal: The item planner's choice. `Behaviour.COLLECT_ITEMS` would go to `goal.item`, which is None if there
                is nothing to collect. `goal.rate` is the worth per second of that trip.

        Returns:
            A pair of the behaviour and the reasons for it, such as `(Behaviour.ENGAGE, Why("It is healthy."))`. The
                built-in parts choose among `ENGAGE`, `ESCAPE` and `COLLECT_ITEMS`, but any behaviour is allowed,
                including an `OwnBehaviour`.
        """


class Dodging(Protocol):
    """`Dodging` is the protocol of the part `dodging`, which decides when to leave a projectile's path.

    The part decides only whether to evade, and the body works out where to go. Evading takes precedence over every
    other behaviour.
    """

    def dodge(self, tick: Tick) -> Why | None:
        """Decide whether to evade on this tick. This is called on every tick, with or without a projectile in sight.

        An answer holds for one tick only, so go on returning a `Why` until the projectile has passed. An event in which
        the bot evaded has the behaviour `bot.body.evading.EVADE`.

        Args:
            tick: What the bot knows now. `tick.threats` lists the projectiles that will pass near, soonest first.

        Returns:
            The reasons for evading, or None to carry on with whatever the other parts choose.
        """


class Roles(Protocol):
    """`Roles` is the protocol of the part `roles`, which chooses membot++'s role in capture the flag."""

    def role(self, tick: Tick) -> tuple[AnyBehaviour, Why]:
        """Choose the role for this tick. This is called on every tick of a game with flags, and never in other games.

        An answer holds for one tick only. Crossing a map takes many seconds, so keep to a role until something changes.

        Args:
            tick: What the bot knows now. `tick.flags` has the state of both flags, and `tick.team` has the team-mates.

        Returns:
            A pair of the role and the reasons for it. The role is a `FlagBehaviour`, or else `FIGHT` from
                `bot.learning.procedural.roles`, which makes the bot fight and collect as it does in a duel.
        """


@runtime_checkable
class Semantic(Protocol):
    """`Semantic` is the protocol of a part that learns by consolidation, as a semantic memory does.

    If a part of membot++ extends `Part` and has both of these methods, episodic memory plays each stored event back to
    it once, in order. That happens every few events (the key `episodic.playback_length`), and when an episode ends.
    Nothing is played back with `learning=false` or `without=episodic`.
    """

    def observe(self, event: StoredEvent) -> None:
        """Learn from one played-back event.

        Args:
            event: The stored event, as a row of numbers. `Trace(*event)` gives them their names.
        """

    def end_episode(self) -> None:
        """Finish an episode, whose last event has been played back. An episode ends with a kill or a death."""


class Tactics(Protocol):
    """`Tactics` is the protocol of the part that chooses the behaviour of a `ComposedBot`."""

    def choose(self, tick: Tick) -> Decision:
        """Return the decision for this `tick`, without its gun, which the bot's `gun_choice` then supplies."""


class GunChoice(Protocol):
    """`GunChoice` is the protocol of the part that chooses the gun of a `ComposedBot`."""

    def select(self, tick: Tick) -> Selection:
        """Return one of the loaded guns at this `tick`, which `tick.guns` lists, with the reasons for it."""


class Learner:
    """A `Learner` is a part of a `ComposedBot` that learns from events, or has memories to save.

    Add it to the bot's `learners`, and override the methods that you need. None of them is required.

    Attributes:
        exploring: Whether the learner may try an option that it does not think is the best. The bot sets it to
            `settings.learning` before its first decision, so that a bot that does not learn does not explore.
    """

    exploring = True

    @property
    def memories(self) -> Mapping[str, Memory]:
        """Return the memories that are saved in the bot's memory file and loaded from it, by name.

        Each needs the methods `state` and `restore`, and a name that no other learner of the bot uses.
        """
        return {}

    def learn(self, event: Event) -> None:
        """Learn from an `event`, which is what happened between two ticks.

        This is called for every event, including those of a recording that the bot learns from. It is not called when
        `settings.learning` is false. A semantic memory uses `Semantic.observe` instead.
        """

    def knowledge(self) -> Entries:
        """Return what has been learned, for `membot memory` and reports to show.

        The result maps a section's name to a list of entries, as in `{"facts": ["Rockets work best nearby."]}`.
        `Bot.knowledge` lists the sections. The bot joins the lists of all its learners.
        """
        return {}

    def refresh(self) -> None:
        """Drop anything that has been cached from the memories.

        The bot calls this after its memories have been loaded, and before its first decision in each match.
        """

    def replace(self, name: str, memory: Memory) -> None:
        """Use another memory in place of one of this learner's own.

        The bot calls this when a name is assigned in its `memories`. By default the replacement is refused.

        Args:
            name: The name of the memory to replace, which is a key of `memories`.
            memory: The memory to use from now on.

        Raises:
            BotError: The learner cannot use that memory.
        """
        raise BotError(f"This bot's {name!r} memory cannot be replaced. Give yours another name in self.memories.")


class Part(Learner):
    """`Part` is the base class for a part of membot++ that learns.

    Give the subclass the methods of one protocol, such as `Guns`, and override `learn` or add the methods of
    `Semantic`. Put whatever should be saved into `memories`. membot++ adds the part to its learners.

    Args:
        bot: The membot++ that is being made. Its `rng`, `settings` and `episodes` are ready for use. Take all random
            numbers from `bot.rng`, so that a match can be replayed exactly.

    Attributes:
        bot: The bot to which the part belongs.
    """

    def __init__(self, bot: Bot) -> None:
        self.bot: Any = bot

    @cached_property
    def memories(self) -> dict[str, Memory]:
        """Return the dictionary of memories that are saved in the bot's memory file, by name. It starts empty.

        Add to it in `__init__`, or assign another. Each memory needs the methods `state` and `restore`. Choose names of
        your own, since the built-in parts' memories in a loaded file would otherwise be given to yours.
        """
        return {}


class UnusedMemories(Learner):
    """`UnusedMemories` keeps the saved states of a part that is switched off, so that a save loses nothing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._states = {name: _KeptState() for name in names}

    @property
    def memories(self) -> Mapping[str, Memory]:
        return self._states


class _KeptState:
    """A `_KeptState` is a memory that only gives back the state from which it was restored."""

    def __init__(self) -> None:
        self._state: State = {}

    def state(self) -> State:
        return self._state

    def restore(self, state: State) -> None:
        self._state = state
