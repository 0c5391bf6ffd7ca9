"""Opens a memory file for reading, even while its bot is playing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bot import BUILT_IN, Bot
from bot.builtin.paper import PRESETS
from bot.knowledge import as_data
from bot.learning.episodic.episodes import NONE, trace_fields
from bot.learning.episodic.findings import findings_in
from bot.learning.episodic.numbering import Vocabulary
from bot.learning.saving.options import NAME, Options, up_to_date
from membot.bots.spec import BotLike, bot_spec
from membot.errors import UsageError
from membot.knowledge.raw_states import attempt, read_unnamed
from membot.knowledge.recall import Episode, Recall
from memory import EpisodicMemory, MemoryFileError, State, read_memory_file, restore_all, states_of
from memory.fields import Value


@dataclass(frozen=True)
class Memories:
    """`knowledge` is as `Bot.knowledge` gives it. `bot` holds the memories, and is None for a user's own kind."""

    kind: str
    knowledge: dict[str, Any]
    bot: Bot | None
    options: Options  # those that the file was saved with
    _states: Mapping[str, State] = field(repr=False, compare=False)

    def recall(self, *cue: Mapping[str, Value], **event: Value) -> Episode | None:
        """The stored episode that best fits some events in order, of which any fields may be given; or None.

        `recall(gun="flak cannon", outcome=1)` has one event; `recall({"item": "shield"}, {"outcome": 1})` has two.
        """
        return self._episodes.retrieve([*cue, event] if event else cue)

    def episode(self, number: int) -> Episode:
        """The episode that `knowledge["episodes"]` lists under this number."""
        return self._episodes.play_back(number)

    @property
    def episodic(self) -> EpisodicMemory:
        """The episodes themselves, which can be asked as a bot asks them in play."""
        return self._episodes.memory

    @cached_property
    def states(self) -> Mapping[str, State]:
        """The state of each memory by its name, in the present format if the bot is known."""
        return states_of(self.bot.memories) if self.bot else self._states

    @cached_property
    def names(self) -> Vocabulary | None:
        """The names behind the numbers of maps, guns, items and behaviours, if the file has a bot's episodes."""
        states, names = self._states, Vocabulary()
        if not set(names.memories) <= set(states):
            return None
        restore_all(names.memories, {name: states[name] for name in names.memories})
        return names

    @cached_property
    def _episodes(self) -> Recall:
        states = self._states
        if "episodic" in states and (names := self.names):
            retrieval = PRESETS[self.options.preset].episodic.retrieval
            return Recall(EpisodicMemory.from_state(states["episodic"], trace_fields(names), NONE), retrieval)
        for state in states.values():
            if (memory := attempt(EpisodicMemory.from_state, state)) is not None:
                return Recall(memory)
        raise UsageError(f"{self.kind} keeps no episodes. Of the built-in bots, membot is one that does.")


def open_memory(path: str | os.PathLike[str], bot: BotLike | None = None) -> Memories:
    """Reads the file by its own options, as `bot` or else the built-in bot that saved it. It never runs other code."""
    kind, states = read_memory_file(path)
    try:
        current, options = up_to_date(states)
    except ValueError as error:
        raise MemoryFileError(f"{path} cannot be used: {error}") from None
    if not bot and kind not in BUILT_IN:
        knowledge = read_unnamed({name: state for name, state in states.items() if name != NAME})
        memories = Memories(kind, knowledge, None, options, current)
        if {"episodic", *Vocabulary().memories} <= set(current):
            knowledge |= as_data({"recalled": findings_in(memories.episodic)})
        return memories
    whole = replace(options.settings(), without=())  # so that it also shows what the file only carries
    owner = bot_spec(bot or kind, whole).make(empty=True)
    others = {} if bot else {name: state for name, state in current.items() if name not in owner.memories}
    restore_all(owner.memories, {name: each for name, each in states.items() if name not in others}, source=str(path))
    given: object = owner.knowledge()
    knowledge = given if isinstance(given, dict) else {}
    for section, entries in read_unnamed(others).items():  # those of a user's own part
        knowledge[section] = [*knowledge.get(section, []), *entries]
    return Memories(kind, knowledge, owner, options, current)
