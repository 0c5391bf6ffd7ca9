"""This module defines `ComposedBot`, the base class of the built-in bots that are put together from parts."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from bot.base import Bot
from bot.body.gun_choice import Selection
from bot.decision import Decision
from bot.keys import Key, keys_of
from bot.knowledge import as_data
from bot.learning.parts import GunChoice, Learner, Tactics
from bot.learning.saving import options
from bot.settings import Settings
from bot.tick import Event, Tick
from memory import Memory


class ComposedBot(Bot):
    """A `ComposedBot` is a bot that leaves its decisions to parts, and its learning to a list of learners.

    It gives each event to every learner, and gathers their memories and their knowledge. A subclass lists its
    `learners` in `__init__`. It also sets `tactics` and `gun_choice` there, or else overrides `compose`. The class
    takes the same `seed` and `settings` as `Bot`.

    Attributes:
        tactics: The part that chooses the behaviour.
        gun_choice: The part that chooses the gun.
        learners: Every object that learns or has a memory to save, in the order in which they are given each event.
    """

    tactics: Tactics
    gun_choice: GunChoice
    learners: list[Learner]

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        self.learners = []
        super().__init__(seed, settings)
        self._options = _Options(self)
        self._items: object = None
        self._last: tuple[Decision, Selection, Decision] | None = None

    def decide(self, tick: Tick) -> Decision:
        # Each connection has its own `known`. In a new one, the bot must play as it would if it had just been loaded.
        if tick.items.known is not self._items:
            self._items = tick.items.known
            for learner in self.learners:
                learner.exploring = self.settings.learning
                learner.refresh()
        return self.compose(tick)

    def compose(self, tick: Tick) -> Decision:
        """Return the decision for this `tick`, with the behaviour from `tactics` and the gun from `gun_choice`.

        `decide` calls this. Override it to combine parts in another way.
        """
        chosen, selection = self.tactics.choose(tick), self.gun_choice.select(tick)
        last = self._last
        if last is None or chosen is not last[0] or selection is not last[1]:  # on most ticks, both stay as they were
            decision = Decision(chosen.behaviour, selection.gun, selection.explain(chosen.why), *chosen[3:])
            last = self._last = chosen, selection, decision
        return last[2]

    def learn(self, event: Event) -> None:
        for learner in self.learners:
            learner.learn(event)

    def knowledge(self) -> dict[str, Any]:
        sections: dict[str, list[Any]] = {}
        for learner in self.learners:
            for section, entries in learner.knowledge().items():
                sections.setdefault(section, []).extend(entries)
        return as_data(sections)

    @property
    def memories(self) -> dict[str, Memory]:
        """Return everything that the bot's memory file holds, by name.

        That is the learners' memories, the settings that they were made with, and any memories that a subclass has
        added. Assigning to a new name adds a memory. Assigning to an existing one, as in `self.memories["procedural"] =
        mine`, asks its learner to use yours instead, and raises `BotError` if it cannot.
        """
        learners = [*self.learners, self._options] if self.learners else []
        return cast("dict[str, Memory]", _Memories(self._added_memories, learners))

    @memories.setter
    def memories(self, memories: dict[str, Memory]) -> None:
        given, self._added_memories = dict(memories), cast("dict[str, Memory]", {})
        self.memories.update(given)


class _Options(Learner):
    """An `_Options` learner puts the bot's settings into its memory file, and refreshes all learners after a load."""

    def __init__(self, bot: ComposedBot) -> None:
        self._bot = bot
        self._saved = options.SavedOptions(bot.settings, bot.setting_keys(bot.settings), self._refresh_all)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {options.NAME: self._saved}

    def _refresh_all(self) -> None:
        for learner in self._bot.learners:
            learner.refresh()


class _Memories(ChainMap[str, Memory]):
    """A `_Memories` mapping is a view of a bot's memories that passes each replacement on to the memory's learner.

    It exists because the manual lets a subclass write `self.memories["procedural"] = ...`. With a plain dictionary the
    new memory would be saved, while the learner went on using the old one.
    """

    def __init__(self, added: dict[str, Memory], learners: Sequence[Learner]) -> None:
        self._owners = {name: learner for learner in learners for name in learner.memories}
        super().__init__(added, {name: learner.memories[name] for name, learner in self._owners.items()})

    def __setitem__(self, name: str, memory: Memory) -> None:
        if name not in self._owners:
            super().__setitem__(name, memory)
        elif memory is not self[name]:
            self._owners[name].replace(name, memory)
            self.maps[1][name] = memory

    def copy(self) -> Any:
        return dict(self)

    def __or__(self, other: Any) -> Any:
        return {**self, **other}

    def __ror__(self, other: Any) -> Any:
        return {**other, **self}


def own_key(name: str) -> Key:
    """Return the key for a field of `Settings`, such as `preset`, `without` or the name of a part."""
    return next(key for key in keys_of(Settings()) if key.name == name)


def memory_keys(name: str, defaults: object, unused: Iterable[str] = ()) -> list[Key]:
    """Return a key for each of one memory's settings, with `name` as its prefix.

    `defaults` is the dataclass of those settings. A setting is left out if its name begins with one of `unused`.
    """
    dropped = tuple(f"{name}.{each}" for each in unused)
    return [key for key in keys_of(defaults, f"{name}.") if not key.name.startswith(dropped)]
