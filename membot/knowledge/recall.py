"""Recalls episodes from cues in a user's words: fields by name, and guns, items and maps by theirs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import NamedTuple, Self

from bot.learning.episodes import NONE
from bot.learning.numbering import Vocabulary
from membot.errors import UsageError
from memory import EpisodicMemory
from memory.retrieval import Retrieval

Value = str | float | None

_MEASURES = ("x", "y", "z", "health", "armour", "distance", "gun_distance")  # stored in steps that a user cannot know


class Episode(NamedTuple):
    """`match` is how well it fits the cue, from 0 to 1. In an event, None stands for nothing or nobody."""

    number: int
    match: float
    events: list[dict[str, Value]]


@dataclass(frozen=True)
class Recall:
    memory: EpisodicMemory
    method: Retrieval | None = None
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for each field that numbers something
    measures: Collection[str] = ()

    @classmethod
    def with_names(cls, memory: EpisodicMemory, method: Retrieval, words: Vocabulary) -> Self:
        guns = [words.guns.gun(number).label for number in words.guns.numbers()]
        names = {
            "map": words.maps.names,
            "gun": guns,
            "enemy_gun": guns,
            "behaviour": words.behaviours.names,
            "item": [name.replace("_", " ") for name in words.items.names],
        }
        return cls(memory, method, names, _MEASURES)

    def retrieve(self, cue: Sequence[Mapping[str, Value]]) -> Episode | None:
        fields = self.memory.events.fields
        if not cue or not all(isinstance(event, Mapping) and event and set(event) <= set(fields) for event in cue):
            raise UsageError(f"A cue is one or more dictionaries, each with some of the keys {', '.join(fields)}.")
        numbers = [[self._number(name, event.get(name)) for name in fields] for event in cue]
        found = self.memory.retrieve(numbers, self.method)
        return found and self.play_back(found.episode)._replace(match=found.match)

    def play_back(self, number: int) -> Episode:
        fields, stored = self.memory.events.fields, self.memory.playback(number)
        events = [dict(zip(fields, map(self._value, fields, event), strict=True)) for event in stored]
        return Episode(number, 1.0, events)

    def _number(self, name: str, value: Value) -> float | None:
        if value is None:
            return None
        if name in self.names:
            known = [_plain(each) for each in self.names[name]]
            wanted = _plain(str(getattr(value, "label", value)))
            if wanted not in known:
                raise UsageError(f"This memory knows no {name} {value!r}. It knows: {', '.join(self.names[name])}.")
            return known.index(wanted)
        if not isinstance(value, Real):
            raise UsageError(f"A cue's {name} is a number, not {value!r}.")
        wish = float(value)
        if name not in self.measures:
            return wish
        column = self.memory.events.fields.index(name)
        stored = {event[column] for number in self.memory.episodes() for event in self.memory.playback(number)}
        return min(stored - {NONE}, key=lambda each: abs(each - wish), default=wish)

    def _value(self, name: str, number: float) -> Value:
        if number == NONE and (name in self.names or name in self.measures):
            return None
        if 0 <= number < len(self.names.get(name, ())):
            return self.names[name][int(number)]
        return int(number) if number.is_integer() else number


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", " ")
