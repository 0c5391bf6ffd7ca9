"""Episodic memory (section III-B) stores events in episodes, retrieves them from partial cues, and plays them back."""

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
    """`EpisodicSettings` holds the settings of an `EpisodicMemory`.

    The memory holds at most `forgetting.capacity` closed episodes of `max_length` events each, and the open episode.

    Attributes:
        forgetting: How many episodes are kept, and how fast the confidence in an unused one decays.
        retrieval: The method by which `retrieve` searches: a `GradedSubsequence`, a `CommonSubsequence` or a
            `SequenceCode`.
    """

    max_length: Annotated[int, "An episode is closed and consolidated when it would exceed this many events."] = 512
    forgetting: Forgetting = Forgetting(capacity=256, decay=0.003)  # noqa: RUF009 (frozen)
    retrieval: Retrieval = GradedSubsequence()  # noqa: RUF009 (frozen)
    vigilance: Annotated[float, "In recall, each field that a cue names must match this well, from 0 to 1."] = 0.9
    event_vigilance: Annotated[
        float, "Events share a category if they match this well in every field. At 1, only equal events do."
    ] = 1.0
    playback_length: Annotated[
        int, "An episode is played back to semantic memory when it closes, or earlier in parts of this many events."
    ] = 512

    def __post_init__(self) -> None:
        count("max_length", self.max_length)
        count("playback_length", self.playback_length)
        number("vigilance", self.vigilance, 0, 1)
        number("event_vigilance", self.event_vigilance, 0.001, 1)

    @classmethod
    def paper(cls) -> "EpisodicSettings":
        """Return the paper's settings, which retrieve episodes by the decaying `SequenceCode`."""
        return cls(retrieval=SequenceCode())


class EpisodicMemory:
    """An `EpisodicMemory` stores sequences of events, and finds them again from partial cues.

    It is the episodic memory of Wang et al. (2012), section III-B. An event is one finite number for each field.
    `store` adds an event to the open episode, and `close` ends that episode. Only closed episodes can be recalled, and
    `len(memory)` counts them.

    An event is stored as a category of the event layer, and an episode as a list of those categories. At the default
    `event_vigilance` of 1 each category equals its event. Below 1, a fusion ART network merges similar events.

    Each episode is played back to the `semantic` memories exactly once, before it can be forgotten. That happens when
    it closes, or in parts while it is open if `playback_length` is short. The semantic memories are not part of this
    memory's saved state.

    Args:
        fields: The fields of an event, in order. Each is a name, or a `Field` that also says how its values are
            compared.
        settings: The capacity, the vigilances and the method of retrieval.
        semantic: The memories to which episodes are played back.
        absent: The number that stands for "no value" in optional fields. Saved fields are restored by name, and a field
            that the saved events lack gets this value. With None, such a saved state is refused.

    Attributes:
        fields: The fields of an event, each as a `Field`.
        settings: The memory's settings.
        semantic: The memories to which episodes are played back.
        confidence: The confidence in each episode, from 0 to 1, indexed by the episode's number.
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
        self._played = 0  # the number of events of the open episode that have been played back
        nothing = np.zeros((0, len(self.fields)))
        self._load(Categories(nothing, nothing, np.zeros(0, np.int64)), {})

    def _new_layer(self) -> EventLayer:
        vigilance = self.settings.event_vigilance
        return ExactEvents(self.events) if vigilance == 1 else EventNetwork(self.fields, self._absent, vigilance)

    def _load(self, categories: Categories, lengths: Mapping[int, int]) -> None:
        """Replace the contents by these categories.

        Their sequence holds the closed episodes, which have the given lengths, and then the open one.
        """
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
        """Add an event to the open episode. If that episode is full, it is closed and the event begins the next.

        Args:
            event: One finite number for each field, in the fields' order.

        Raises:
            ValueError: The event has the wrong length, or a value that is not a finite number.
        """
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
        """End the open episode, and play it back to the semantic memories.

        An episode that equals a stored one strengthens that one. In a full memory, a new episode replaces the one with
        the least confidence and takes its number.

        Args:
            reward: The episode's reward. A large one, positive or negative, makes the episode harder to forget.

        Returns:
            The episode's number, or None if it had no events.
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
        """Connect a semantic memory, which learns from every stored episode at once and from later ones as they close.

        Args:
            memory: The semantic memory. It is shown the stored episodes oldest first.

        Raises:
            ValueError: The memory is connected already.
        """
        if any(memory is each for each in self.semantic):
            raise ValueError("this semantic memory is fed by these episodes already, and would learn each one twice")
        for episode in self.episodes():
            consolidate(self.playback(episode), [memory])
        reinstate(self._events_of(self._open[: self._played]), [memory])
        self.semantic.append(memory)

    def episodes(self) -> list[int]:
        """Return the numbers of the closed episodes, oldest first."""
        return list(self._episodes)

    def playback(self, episode: int) -> list[Event]:
        """Return the events of the episode with the number `episode`, in order and with repeats included.

        Each event is the centre of its category. At an `event_vigilance` of 1, that is exactly what was stored.
        """
        return list(self.events.unpack(self._read_out(self._checked(episode))))

    def table(self, episode: int) -> Floats:
        """Return the playback of `episode` as a read-only array, with a row for each event."""
        return self.events.table(self._read_out(self._checked(episode)))

    def _read_out(self, episode: int) -> bytes:
        return self.layer.read_out(self._episodes[episode])

    def categories(self) -> Categories:
        """Return the boxes of the event categories, and the category of each stored event.

        The events of the closed episodes come first, and then those of the open one.
        """
        return self.layer.categories([*self._episodes.values(), b"".join(self._open)])

    def named(self, event: Event) -> dict[str, Value]:
        """Return a played-back `event` as a dictionary by field name, with words for numbers that have them.

        An absent value becomes None.
        """
        return self._matcher.named(event)

    def retrieve(self, cue: Iterable[CueEvent], method: Retrieval | None = None) -> Retrieved | None:
        """Find the closed episode that a sequence of events most likely comes from. This never learns.

        Unlike `recall`, it tolerates a cue in which some events are wrong.

        Args:
            cue: Some events in their order. Each has a number for every field, or None where any value will do.
            method: The method of search. The default is `settings.retrieval`.

        Returns:
            The episode's number and how well it matches, or None if no episode matches well enough.
        """
        given = [self.events.given(event) for event in cue]
        if not self._episodes or not given:
            return None
        return (method or self.settings.retrieval).search(self._matcher, given)

    def recall(self, /, *cue: Mapping[str, Any], **event: Any) -> Recalled | None:
        """Find the closed episode that best matches a cue in every field that the cue names. This never learns.

        `recall(room=3)` asks for one event. `recall({"room": 3}, {"action": 9})` asks for two in that order, with any
        events between them. A value may be a number, a `Near` or a `Between`, a word if the field has words, or None
        for an absent value. A plain number must match to within `settings.vigilance`.

        Args:
            *cue: The events to look for, in order, each as a dictionary of some of its fields.
            **event: The fields of one event to look for. It comes after any in `cue`.

        Returns:
            The best match, which is the latest among equals, or None if no episode matches.
        """
        found = self._find(cue, event)
        return self._recalled(found, [found.best()])[0] if len(found.matches) else None

    def recall_latest(self, /, *cue: Mapping[str, Any], **event: Any) -> Recalled | None:
        """Return the latest match of a cue in a closed episode, or None. `cue` and `event` are as for `recall`."""
        found = self._find(cue, event)
        return self._recalled(found, [-1])[0] if len(found.matches) else None

    def recall_all(self, /, *cue: Mapping[str, Any], **event: Any) -> list[Recalled]:
        """Return the best match in every closed episode that matches a cue, the best and then the latest first.

        The arguments `cue` and `event` are as for `recall`.
        """
        found = self._find(cue, event)
        found = found.best_of_each(self._stored.marks[0].take(found.positions[0]))
        return self._recalled(found, found.ranked())

    def recall_events(self, most: int, /, *cue: Mapping[str, Any], **event: Any) -> RecalledEvents:
        """Return the events that best match a cue, from any closed episodes, as arrays to calculate with.

        If the cue has several events, the result holds the matches of its last one.

        Args:
            most: The greatest number of events to return.
            *cue: The events to look for, as for `recall`.
            **event: The fields of one event to look for, as for `recall`.
        """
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
        """Mark an episode as having been useful, so that it is kept longer.

        Args:
            episode: The number of the episode.
            reward: The reward that its use brought. A large one, positive or negative, strengthens it more.
        """
        self.confidence.use(self._checked(episode), number("reward", reward))

    def _checked(self, episode: int) -> int:
        if episode not in self._episodes:
            raise ValueError(f"there is no episode {episode!r}; the memory holds {len(self)}, numbered from 0")
        return int(episode)

    def state(self) -> State:
        """Return a snapshot of the episodes, the open one included, which later learning does not change."""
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
        """Return a memory that holds a saved state, for reading it without the settings that it was made with.

        Args:
            state: A snapshot that `state()` returned.
            fields: The fields of an event. By default they have the saved names, and no scales or words.
            absent: The number that stands for "no value" in optional fields.
        """
        room = len(saved_array(state, "lengths", (None,), dtype=np.int64)) + 1
        memory = cls(fields or _saved_fields(state), EpisodicSettings(forgetting=Forgetting(room)), absent=absent)
        memory.restore(state)
        return memory

    def restore(self, state: State) -> None:
        """Replace the episodes by those of a saved `state`, or raise ValueError and stay unchanged."""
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
