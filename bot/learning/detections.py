"""The changes of context that a weapon memory has detected, dated by trials."""

from bot.base import Bot
from bot.knowledge import Change, Entries
from bot.learning.parts import Learner
from memory import ContextualEffectiveness


class Detections(Learner):
    """Listens after the memory. A detection from before a memory file was loaded is dated by its episode."""

    def __init__(self, memory: ContextualEffectiveness, bot: Bot) -> None:
        self._memory, self._bot = memory, bot
        self._trials: dict[int, int] = {}  # those ended at each detection, by its episode

    def observe(self, event: object) -> None:
        pass

    def end_episode(self) -> None:
        dated = self._trials | {self._memory.episodes: self._bot.trials_ended}
        self._trials = {each.episode: dated.get(each.episode, each.episode) for each in self._memory.changes}

    def refresh(self) -> None:
        self._trials = {}

    def knowledge(self) -> Entries:
        changes = self._memory.changes
        return {"changes": [Change(self._trials.get(each.episode, each.episode), each.summary) for each in changes]}
