"""The bot that every built-in one is: tactics, a gun choice, and the learners that they ask."""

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
    """A bot made of parts. A subclass sets `tactics` and `gun_choice`, and lists in `learners` all that learn."""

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
        if tick.items.known is not self._items:  # a new connection, in which it plays as a newly loaded bot would
            self._items = tick.items.known
            for learner in self.learners:
                learner.exploring = self.settings.learning
                learner.refresh()
        return self.compose(tick)

    def compose(self, tick: Tick) -> Decision:
        """Returns the decision that the parts make together."""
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
        """The learners' memories, the options that they were made with, and any that a subclass adds."""
        learners = [*self.learners, self._options] if self.learners else []
        return cast("dict[str, Memory]", _Memories(self._added_memories, learners))

    @memories.setter
    def memories(self, memories: dict[str, Memory]) -> None:
        given, self._added_memories = dict(memories), cast("dict[str, Memory]", {})
        self.memories.update(given)


class _Options(Learner):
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
    """Hands a memory that is given a learner's name to that learner, which uses it or refuses it."""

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
    """The key of a field of Settings: `preset`, `without` or a part's name."""
    return next(key for key in keys_of(Settings()) if key.name == name)


def memory_keys(name: str, defaults: object, unused: Iterable[str] = ()) -> list[Key]:
    """The keys of one memory's settings, but for those whose names begin as one in `unused` does."""
    dropped = tuple(f"{name}.{each}" for each in unused)
    return [key for key in keys_of(defaults, f"{name}.") if not key.name.startswith(dropped)]
