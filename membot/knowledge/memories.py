"""This module opens a memory file for reading, which is safe even while its bot is playing."""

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
    """`Memories` gives access to the contents of a memory file. `open_memory` returns one.

    Attributes:
        kind: The name of the bot that saved the file.
        knowledge: What the bot has learned, in the form that `Bot.knowledge` describes.
        bot: A bot that holds the memories. It is None if a user's own bot saved the file, and was not named to
            `open_memory`.
        options: The settings that the file was saved with.
    """

    kind: str
    knowledge: dict[str, Any]
    bot: Bot | None
    options: Options
    _states: Mapping[str, State] = field(repr=False, compare=False)

    def recall(self, *cue: Mapping[str, Value], **event: Value) -> Episode | None:
        """Find the stored episode that best fits some events in their order.

        `recall(gun="flak cannon", outcome=1)` gives one event, and `recall({"item": "shield"}, {"outcome": 1})` gives
        two.

        Args:
            *cue: The events, each as a dictionary of any of its fields. Guns, items, behaviours and maps are given by
                name.
            **event: The fields of one event. It comes after any in `cue`.

        Returns:
            The episode, or None if none fits.

        Raises:
            UsageError: The file has no episodic memory, or the cue has a field or a name that it does not know.
        """
        return self._episodes.retrieve([*cue, event] if event else cue)

    def episode(self, number: int) -> Episode:
        """Return the episode that `knowledge["episodes"]` lists under `number`."""
        return self._episodes.play_back(number)

    @property
    def episodic(self) -> EpisodicMemory:
        """Return the episodic memory itself, which can be queried as a bot queries it in play."""
        return self._episodes.memory

    @cached_property
    def states(self) -> Mapping[str, State]:
        """Return the state of each memory by its name. If the bot is known, they are in the present format."""
        return states_of(self.bot.memories) if self.bot else self._states

    @cached_property
    def names(self) -> Vocabulary | None:
        """Return the names of the maps, guns, items and behaviours in the episodes, or None if there are none."""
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
    """Open a memory file for reading. This is safe even while its bot is playing.

    The file is read with the settings that it was saved with. No code is run but that of a built-in bot, or of `bot`.

    Args:
        path: The memory file.
        bot: The bot that interprets the memories, as a name or a class. The default is the built-in bot that saved the
            file. For a file of your own bot, name that bot to get its own `knowledge()`.

    Raises:
        MemoryFileError: The file cannot be read, is damaged, or does not suit the bot.
    """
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
    whole = replace(options.settings(), without=())  # this also shows memories that the bot had switched off
    owner = bot_spec(bot or kind, whole).make(empty=True)
    others = {} if bot else {name: state for name, state in current.items() if name not in owner.memories}
    restore_all(owner.memories, {name: each for name, each in states.items() if name not in others}, source=str(path))
    given: object = owner.knowledge()
    knowledge = given if isinstance(given, dict) else {}
    for section, entries in read_unnamed(others).items():  # these are the memories of a user's own part
        knowledge[section] = [*knowledge.get(section, []), *entries]
    return Memories(kind, knowledge, owner, options, current)
