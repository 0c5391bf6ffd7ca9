"""The changes of context that a weapon memory detects, dated by trials."""

from collections.abc import Callable

from bot.base import Bot
from bot.knowledge import Change, Entries
from bot.learning.parts import Learner
from bot.tick import Event
from memory import ContextualEffectiveness


class Detections(Learner):
    """Has the memory look for changes between kills, and calls `changed` at each.

    A detection from before a memory file was loaded is dated by its episode.
    """

    def __init__(self, memory: ContextualEffectiveness, bot: Bot, changed: Callable[[], None]) -> None:
        self._memory, self._bot, self._changed = memory, bot, changed
        self._trials: dict[int, int] = {}  # those ended at each detection, by its episode
        self._dated = memory.changes

    def learn(self, event: Event) -> None:
        if not event.ends_episode and self._memory.catch_up():
            dated = self._trials | {self._memory.episodes: self._bot.trials_ended}
            self._trials = {each.episode: dated.get(each.episode, each.episode) for each in self._memory.changes}
            self._changed()

    def refresh(self) -> None:
        if self._memory.changes is not self._dated:  # it has been restored
            self._trials, self._dated = {}, self._memory.changes

    def knowledge(self) -> Entries:
        changes = self._memory.changes
        return {"changes": [Change(self._trials.get(each.episode, each.episode), each.summary) for each in changes]}
