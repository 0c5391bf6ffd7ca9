"""Episodic memory (section III-B): events, episodes made of them, retrieval from a partial cue, and playback."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from memory.checks import Floats, State, count, number, saved, saved_array, whole
from memory.consolidation import Listener, consolidate, reinstate
from memory.episode_table import EpisodeTable
from memory.event_layer import Categories, EventLayer, EventNetwork, ExactEvents
from memory.events import CueEvent, Event, EventFormat
from memory.fields import Field, Value
from memory.forgetting import Confidence, Forgetting
from memory.matching import Matcher
from memory.names import Names
from memory.recall import Matches, Recalled, RecalledEvents, find
from memory.retrieval import GradedSubsequence, Retrieval, Retrieved, SequenceCode


@dataclass(frozen=True)
class EpisodicSettings:
    """The memory holds at most `forgetting.capacity` episodes of `max_length` events, and the open one."""

    max_length: Annotated[int, "The most events in an episode. A longer one is closed and consolidated."] = 512
    forgetting: Forgetting = Forgetting(capacity=256, decay=0.003)  # noqa: RUF009 (frozen)
    retrieval: Retrieval = GradedSubsequence()  # noqa: RUF009 (frozen)
    vigilance: Annotated[float, "How well each named field of a cue must match in recall, from 0 to 1."] = 0.9
    event_vigilance: Annotated[float, "How alike the events of one category must be. At 1 they are equal."] = 1.0
    playback_length: Annotated[int, "An episode is played back as it closes, or in parts of this many events."] = 512

    def __post_init__(self) -> None:
        count("max_length", self.max_length)
        count("playback_length", self.playback_length)
        number("vigilance", self.vigilance, 0, 1)
        number("event_vigilance", self.event_vigilance, 0.001, 1)

    @classmethod
    def paper(cls) -> "EpisodicSettings":
        """Retrieval by the decaying sequence code."""
        return cls(retrieval=SequenceCode())


class EpisodicMemory:
    """Stores events, each one finite number for each of `fields`, and groups them into episodes.

    An event is stored as a category of the event layer, and an episode as a series of these. Each episode is
    played back to the `semantic` memories exactly once, and before it can be forgotten: as it closes, or in parts
    while it is open if `playback_length` is short. Those memories are saved by themselves.

    Fields are restored by name. One that a saved state lacks gets the value `absent`, or is refused if there is none.
    """

    def __init__(
        self,
        fields: Sequence[str | Field],
        settings: EpisodicSettings | None = None,
        semantic: Iterable[Listener] = (),
        *,
        absent: float | None = None,
    ) -> None:
        if isinstance(fields, str):
            raise ValueError(f"an event needs a list of distinct field names, not {fields!r}")
        self.fields = tuple(field if isinstance(field, Field) else Field(field) for field in fields)
        self._absent = absent
        self.settings = settings or EpisodicSettings()
        self.semantic = list(semantic)
        self.confidence = Confidence(self.settings.forgetting)
        self.events = EventFormat([field.name for field in self.fields])
        self._played = 0  # the events of the open episode that have been played back
        nothing = np.zeros((0, len(self.fields)))
        self._load(Categories(nothing, nothing, np.zeros(0, np.int64)), {})

    def _new_layer(self) -> EventLayer:
        vigilance = self.settings.event_vigilance
        return ExactEvents(self.events) if vigilance == 1 else EventNetwork(self.fields, self._absent, vigilance)

    def _load(self, categories: Categories, lengths: Mapping[int, int]) -> None:
        """Holds these categories. Their sequence has the closed episodes, of these lengths, and then the open one."""
        layer = self._new_layer()
        codes = iter(layer.load(categories))
        self.layer = layer
        self._episodes = {episode: b"".join(islice(codes, length)) for episode, length in lengths.items()}
        self._open = list(codes)
        self._numbers = {codes: episode for episode, codes in self._episodes.items()}
        self._stored = EpisodeTable(len(self.fields))
        self._stored.extend({episode: self.table(episode) for episode in self._episodes})
        self._matcher = Matcher(self.fields, self._absent, self.events, layer, self._stored)

    def __len__(self) -> int:
        return len(self._episodes)

    @property
    def open_length(self) -> int:
        """Return the number of events in the open episode."""
        return len(self._open)

    def store(self, event: Sequence[float]) -> None:
        """Add an event to the open episode. If that one is full, it is closed and the event begins the next."""
        packed = self.events.pack(event)
        try:
            if len(self._open) >= self.settings.max_length:
                self.close()
        finally:
            code, grown = self.layer.learn(packed)
            self._open.append(code)
            for episode, codes in self._episodes.items() if grown else ():
                if code in codes:
                    self._stored.rewrite(episode, self.table(episode))
        if len(self._open) - self._played >= self.settings.playback_length:
            part, self._played = self._open[self._played :], len(self._open)
            reinstate(self._events_of(part), self.semantic)

    def _events_of(self, codes: Sequence[bytes]) -> Iterator[Event]:
        return self.events.unpack(self.layer.read_out(b"".join(codes)))

    def close(self, reward: float = 0.0) -> int | None:
        """End the open episode, consolidate it and return its number; None if it has no events.

        A reward or punishment makes the episode harder to forget. An episode equal to a stored one strengthens that
        one. In a full memory, a new episode takes the number of the weakest.
        """
        reward = number("reward", reward)
        codes, played, self._open, self._played = b"".join(self._open), self._played, [], 0
        if not codes:
            return None
        episode = self._numbers.get(codes)
        if episode is None:
            episode = self.confidence.recruit(reward)
        else:
            self.confidence.use(episode, reward)
        self._numbers.pop(self._episodes.pop(episode, b""), None)
        self._episodes[episode], self._numbers[codes] = codes, episode
        self._stored.extend({episode: self.table(episode)})
        if self.layer.is_wasteful(self._episodes.values()):
            self._load(
                self.categories().in_use(), dict(zip(self._episodes, self._stored.lengths.tolist(), strict=True))
            )
        if self.semantic:
            consolidate(self.playback(episode)[played:], self.semantic)
        return episode

    def add_semantic(self, memory: Listener) -> None:
        """Play every stored episode back to a semantic memory, oldest first, and each later one as it closes."""
        if any(memory is each for each in self.semantic):
            raise ValueError("this semantic memory is fed by these episodes already, and would learn each one twice")
        for episode in self.episodes():
            consolidate(self.playback(episode), [memory])
        reinstate(self._events_of(self._open[: self._played]), [memory])
        self.semantic.append(memory)

    def episodes(self) -> list[int]:
        """The numbers of the closed episodes, oldest first."""
        return list(self._episodes)

    def playback(self, episode: int) -> list[Event]:
        """The readout of an episode's categories in order, repeats included. At vigilance 1 it is what was stored."""
        return list(self.events.unpack(self._read_out(self._checked(episode))))

    def table(self, episode: int) -> Floats:
        """An episode's playback as a read-only array, with one row an event."""
        return self.events.table(self._read_out(self._checked(episode)))

    def _read_out(self, episode: int) -> bytes:
        return self.layer.read_out(self._episodes[episode])

    def categories(self) -> Categories:
        """The event layer's boxes, and the category of each event: of the closed episodes, and then of the open one."""
        return self.layer.categories([*self._episodes.values(), b"".join(self._open)])

    def named(self, event: Event) -> dict[str, Value]:
        """A played-back event as recall gives it: by its fields' names, and with None for what is absent."""
        return self._matcher.named(event)

    def retrieve(self, cue: Iterable[CueEvent], method: Retrieval | None = None) -> Retrieved | None:
        """The closed episode that best fits some events in their order, of which a part may be wrong. Never learns."""
        given = [self.events.given(event) for event in cue]
        if not self._episodes or not given:
            return None
        return (method or self.settings.retrieval).search(self._matcher, given)

    def recall(self, /, *cue: Mapping[str, Any], **event: Any) -> Recalled | None:
        """The closed episode that best meets a cue in every field that it names; of equals, the latest. Never learns.

        `recall(room=3)` has one event; `recall({"room": 3}, {"deed": 9})` has two, in this order.
        """
        found = self._find(cue, event)
        return self._recalled(found, [found.best()])[0] if len(found.matches) else None

    def recall_latest(self, /, *cue: Mapping[str, Any], **event: Any) -> Recalled | None:
        """The last time that the cue was met, in a closed episode."""
        found = self._find(cue, event)
        return self._recalled(found, [-1])[0] if len(found.matches) else None

    def recall_all(self, /, *cue: Mapping[str, Any], **event: Any) -> list[Recalled]:
        """Every closed episode that meets the cue, each at its best place, in the order of `recall`'s preference."""
        found = self._find(cue, event)
        found = found.best_of_each(self._stored.marks[0].take(found.positions[0]))
        return self._recalled(found, found.ranked())

    def recall_events(self, most: int, /, *cue: Mapping[str, Any], **event: Any) -> RecalledEvents:
        """Up to `most` events that best meet a cue, from any episodes, for arithmetic. With several events in the cue,
        those that meet its last."""
        found = self._find(cue, event)
        if len(found.positions) > 1:
            found = found.best_of_each(found.positions[-1])
        which = found.ranked()[: count("the number of events", most)]
        (episodes, places), columns = self._stored.at(found.positions[-1].take(which))
        values = dict(zip(self.events.fields, columns, strict=True))
        return RecalledEvents(episodes, places, found.matches.take(which), values)

    def _find(self, cue: Sequence[Mapping[str, Any]], event: Mapping[str, Any]) -> Matches:
        return find(self._matcher, [*cue, event] if event else cue, self.settings.vigilance)

    def _recalled(self, found: Matches, which: list[int] | NDArray[np.intp]) -> list[Recalled]:
        episodes, places = self._stored.marks[:, found.positions.take(which, axis=1)]
        rows = zip(episodes[0].tolist(), found.matches.take(which).tolist(), places.T.tolist(), strict=True)
        return [Recalled(each, match, tuple(at), self._read_out(each), self._matcher) for each, match, at in rows]

    def reinforce(self, episode: int, reward: float = 0.0) -> None:
        """Mark an episode as having been of use, so that it is kept longer."""
        self.confidence.use(self._checked(episode), number("reward", reward))

    def _checked(self, episode: int) -> int:
        if episode not in self._episodes:
            raise ValueError(f"there is no episode {episode!r}; the memory holds {len(self)}, numbered from 0")
        return int(episode)

    def state(self) -> State:
        lowest, highest, sequence = self.categories()
        return {
            "fields": list(self.events.fields),
            "events": lowest,
            **({} if highest is lowest else {"highest": highest}),
            "sequence": sequence,
            "episodes": np.array(self.episodes(), dtype=np.int64),
            "lengths": self._stored.lengths,
            "played": self._played,
            "confidence": self.confidence.state(),
        }

    @classmethod
    def from_state(cls, state: State, fields: Sequence[Field] = (), absent: float | None = None) -> Self:
        """A memory that holds a saved state, for reading it without the settings that it was made with."""
        room = len(saved_array(state, "lengths", (None,), dtype=np.int64)) + 1
        memory = cls(fields or _saved_fields(state), EpisodicSettings(forgetting=Forgetting(room)), absent=absent)
        memory.restore(state)
        return memory

    def restore(self, state: State) -> None:
        fields = Names("fields", self.events.fields).arrangement(dict.fromkeys(_saved_fields(state)))
        if fields.new and self._absent is None:
            raise ValueError(f"the saved events lack the fields {[self.events.fields[new] for new in fields.new]}")
        table = fields.apply(saved_array(state, "events", (None, fields.saved)), self._absent or 0.0)
        highest = table
        if "highest" in state:
            highest = fields.apply(saved_array(state, "highest", (len(table), fields.saved)), self._absent or 0.0)
            if (highest < table).any():
                raise ValueError("a saved event's highest value is below its lowest")
        sequence = saved_array(state, "sequence", (None,), 0, len(table) - 1, np.int64)
        lengths = saved_array(state, "lengths", (None,), 1, len(sequence), np.int64)
        episodes = saved_array(state, "episodes", (len(lengths),), dtype=np.int64).tolist()
        if sorted(episodes) != list(range(len(episodes))) or lengths.sum() > len(sequence):
            raise ValueError("the saved episodes' numbers or lengths do not fit the saved events")
        played = whole(
            "the saved number of events played back", state.get("played", 0), 0, len(sequence) - lengths.sum()
        )
        confidence = self.confidence.restored(saved(state, "confidence"), len(episodes))
        self._load(Categories(table, highest, sequence), dict(zip(episodes, lengths.tolist(), strict=True)))
        self.confidence, self._played = confidence, played


def _saved_fields(state: State) -> list[str]:
    fields = saved(state, "fields")
    if not isinstance(fields, list) or not fields or not all(isinstance(field, str) for field in fields):
        raise ValueError("the saved fields are not a list of names")
    return fields
