"""Retrieves a file's episodes from cues in a user's words: fields by name, and guns, items and maps by theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from bot.learning.episodic.numbering import Numbering
from membot.errors import UsageError
from memory import EpisodicMemory, Field, SequenceCode
from memory.fields import Value
from memory.retrieval import Retrieval


class Episode(NamedTuple):
    """`match` is how well it fits the cue, from 0 to 1. In an event, None stands for nothing or nobody."""

    number: int
    match: float
    events: list[dict[str, Value]]


@dataclass(frozen=True)
class Recall:
    memory: EpisodicMemory
    method: Retrieval | None = None

    def retrieve(self, cue: Sequence[Mapping[str, Value]]) -> Episode | None:
        names = self.memory.events.fields
        if not cue or not all(isinstance(event, Mapping) and event and set(event) <= set(names) for event in cue):
            raise UsageError(f"A cue is one or more dictionaries, each with some of the keys {', '.join(names)}.")
        try:
            numbers = [[self._number(field, event.get(field.name)) for field in self.memory.fields] for event in cue]
            found = self.memory.retrieve(numbers, self.method)
        except (ValueError, OverflowError) as error:
            raise UsageError(f"This cue cannot be used: {error}.") from None
        return found and self.play_back(found.episode)._replace(match=found.match)

    def play_back(self, number: int) -> Episode:
        return Episode(number, 1.0, list(map(self.memory.named, self.memory.playback(number))))

    def _number(self, field: Field, value: Value) -> float | None:
        if value is None:
            return None
        if field.words:
            if (number := field.words.find(value)) is None:
                known = f"; it knows {', '.join(field.words.names)}" if isinstance(field.words, Numbering) else ""
                raise ValueError(f"this memory knows no {field.name} {value!r}{known}")
            return number
        if not isinstance(value, Real):
            raise ValueError(f"its {field.name} must be a number, not {value!r}")
        # The paper's retrieval takes only equal events, and a user cannot know the steps in which values are stored.
        if isinstance(self.method, SequenceCode) and (nearest := self.memory.recall({field.name: value})):
            return float(nearest.event[field.name] or 0)
        return float(value)
