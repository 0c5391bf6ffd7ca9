"""What the built-in bots are composed of: tactics and a gun choice that decide, and learners that they ask."""

from collections.abc import Mapping
from typing import Protocol

from bot.base import BotError
from bot.body.gun_choice import Selection
from bot.decision import Decision
from bot.knowledge import Entries
from bot.tick import Event, Tick
from memory import Memory, State, states_of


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


class LeftOut(Learner):
    """Stands for a learner that stays empty, and carries that learner's saved memories from a load to the next save."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._carried = {name: _Carried(state) for name, state in states_of(learner.memories).items()}

    @property
    def memories(self) -> Mapping[str, Memory]:
        return self._carried

    def knowledge(self) -> Entries:
        return self._learner.knowledge()


class _Carried:
    def __init__(self, state: State) -> None:
        self._state = state

    def state(self) -> State:
        return self._state

    def restore(self, state: State) -> None:
        self._state = state
