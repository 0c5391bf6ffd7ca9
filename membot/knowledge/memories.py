"""Opens a memory file for reading, even while its bot is playing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot import BUILT_IN, Bot, Settings
from bot.learning.episodes import Episodes
from membot.bots.naming import BotLike, make_bot
from membot.errors import UsageError
from membot.knowledge.raw_states import episodic_memory, read_unnamed
from membot.knowledge.recall import Episode, Recall, Value
from memory import MemoryFileError, State, read_memory_file, restore_all


@dataclass(frozen=True)
class Memories:
    """`knowledge` is as `Bot.knowledge` gives it. `bot` holds the memories, and is None for a user's own kind."""

    kind: str
    knowledge: dict[str, Any]
    bot: Bot | None
    _recall: Recall | None

    def recall(self, *cue: Mapping[str, Value], **event: Value) -> Episode | None:
        """The stored episode that best fits some events in order, of which any fields may be given; or None.

        `recall(gun="flak cannon", outcome=1)` has one event; `recall({"item": "shield"}, {"outcome": 1})` has two.
        """
        return self._episodes().retrieve([*cue, event] if event else cue)

    def episode(self, number: int) -> Episode:
        """The episode that `knowledge["episodes"]` lists under this number."""
        return self._episodes().play_back(number)

    def _episodes(self) -> Recall:
        if self._recall is None:
            raise UsageError(f"{self.kind} keeps no episodes. Of the built-in bots, membot is one that does.")
        return self._recall


def open_memory(path: str | os.PathLike[str], bot: BotLike | None = None) -> Memories:
    """Reads the file as `bot` would, or else the built-in bot that saved it. Code that it names is never run."""
    kind, states = read_memory_file(path)
    owner = _restored(bot or kind, states, str(path)) if bot or kind in BUILT_IN else None
    knowledge = owner.knowledge() if owner else read_unnamed(states)
    if isinstance(episodes := getattr(owner, "episodes", None), Episodes):
        return Memories(kind, knowledge, owner, Recall.with_names(episodes))
    stored = (memory for memory in map(episodic_memory, states.values()) if memory is not None)
    return Memories(kind, knowledge, owner, next(map(Recall, stored), None))


def _restored(bot: BotLike, states: Mapping[str, State], source: str) -> Bot:
    """A file does not name its preset, but the memories of each refuse those of the other."""
    refusals = []
    for settings in Settings(), Settings(preset="paper"):
        owner = make_bot(bot, settings=settings)
        try:
            restore_all(owner.memories, states, source=source)
        except MemoryFileError as error:
            refusals.append(error)
        else:
            return owner
    raise refusals[0]
