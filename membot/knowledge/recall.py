"""This module retrieves a file's episodes from cues that name their fields, guns, items and maps in words."""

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
    """An `Episode` is a stored episode, as it is played back from a memory file.

    Attributes:
        number: The number under which the episode is stored.
        match: How well it fits the cue, from 0 to 1. It is 1 if the episode was asked for by number.
        events: Its events in order, each as a dictionary by field name. None stands for an absent value, such as the
            place of an enemy that is not known.
    """

    number: int
    match: float
    events: list[dict[str, Value]]


@dataclass(frozen=True)
class Recall:
    """A `Recall` retrieves episodes from `memory` by `method`, and translates between words and stored numbers."""

    memory: EpisodicMemory
    method: Retrieval | None = None

    def retrieve(self, cue: Sequence[Mapping[str, Value]]) -> Episode | None:
        """Return the episode that best fits the cue, or None. A cue that cannot be used raises `UsageError`."""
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
        """Return the episode with this number."""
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
        # The paper's retrieval matches only equal events, and a user cannot know how values were rounded for storage.
        # So the value is replaced by the nearest stored one.
        if isinstance(self.method, SequenceCode) and (nearest := self.memory.recall({field.name: value})):
            return float(nearest.event[field.name] or 0)
        return float(value)
