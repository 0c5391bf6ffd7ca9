"""Episodic memory (section III-B): events, episodes made of them, retrieval from a partial cue, and playback."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from memory.checks import State, count, number, saved, saved_array
from memory.consolidation import Listener, consolidate
from memory.events import CueEvent, Event, EventLayer
from memory.forgetting import Confidence, Forgetting
from memory.names import Names
from memory.retrieval import CommonSubsequence, Retrieval, Retrieved, SequenceCode, Tape


@dataclass(frozen=True)
class EpisodicSettings:
    """The memory holds at most `forgetting.capacity` episodes of `max_length` events, and the open one."""

    max_length: Annotated[int, "The most events in an episode. A longer one is closed and consolidated."] = 512
    forgetting: Forgetting = Forgetting(capacity=256, decay=0.003)  # noqa: RUF009 (frozen)
    retrieval: Retrieval = CommonSubsequence()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        count("max_length", self.max_length)

    @classmethod
    def paper(cls) -> "EpisodicSettings":
        """Retrieval by the decaying sequence code."""
        return cls(retrieval=SequenceCode())


class EpisodicMemory:
    """Stores events, each one finite number for each of `fields`, and groups them into episodes.

    Only equal events count as the same, so round what you store. Each episode is consolidated into the `semantic`
    memories as it closes, hence exactly once and before it can be forgotten. Those memories are saved by themselves.

    Fields are restored by name. One that a saved state lacks gets the value `absent`, or is refused if there is none.
    """

    def __init__(
        self,
        fields: Sequence[str],
        settings: EpisodicSettings | None = None,
        semantic: Iterable[Listener] = (),
        *,
        absent: float | None = None,
    ) -> None:
        self._absent = absent
        self.settings = settings or EpisodicSettings()
        self.semantic = list(semantic)
        self.events = EventLayer(fields)
        self.confidence = Confidence(self.settings.forgetting)
        self._episodes: dict[int, array[int]] = {}  # oldest first
        self._open = array("q")
        self._tape: Tape | None = None

    def __len__(self) -> int:
        return len(self._episodes)

    def store(self, event: Sequence[float]) -> None:
        """Add an event to the open episode. If that one is full, it is closed and the event begins the next."""
        node = self.events.hold(event)
        try:
            if len(self._open) >= self.settings.max_length:
                self.close()
        finally:
            self._open.append(node)

    def close(self, reward: float = 0.0) -> int | None:
        """End the open episode, consolidate it and return its number; None if it has no events.

        A reward or punishment makes the episode harder to forget. An episode equal to a stored one strengthens that
        one. In a full memory, a new episode takes the number of the weakest.
        """
        reward = number("reward", reward)
        nodes, self._open = self._open, array("q")
        if not nodes:
            return None
        episode = next((each for each, stored in self._episodes.items() if stored == nodes), None)
        if episode is None:
            episode = self.confidence.recruit(reward)
        else:
            self.confidence.use(episode, reward)
        self.events.release(self._episodes.pop(episode, ()))
        self._episodes[episode] = nodes
        self._tape = None
        if self.semantic:
            consolidate(self.playback(episode), self.semantic)
        return episode

    def episodes(self) -> list[int]:
        """The numbers of the closed episodes, oldest first."""
        return list(self._episodes)

    def playback(self, episode: int) -> list[Event]:
        """An episode's events exactly as they were stored, repeats included."""
        return self.events.read(self._episodes[self._checked(episode)])

    def retrieve(self, cue: Iterable[CueEvent], method: Retrieval | None = None) -> Retrieved | None:
        """The closed episode that best fits some events in their order, if any does. Never learns."""
        nodes = self.events.recognise(cue)
        if not self._episodes or not any(nodes):
            return None
        if self._tape is None:
            self._tape = Tape(self._episodes)
        return (method or self.settings.retrieval).search(self._tape, nodes)

    def reinforce(self, episode: int, reward: float = 0.0) -> None:
        """Mark an episode as having been of use, so that it is kept longer."""
        self.confidence.use(self._checked(episode), number("reward", reward))

    def _checked(self, episode: int) -> int:
        if episode not in self._episodes:
            raise ValueError(f"there is no episode {episode!r}; the memory holds {len(self)}, numbered from 0")
        return int(episode)

    def state(self) -> State:
        held = [*self._episodes.values(), self._open]
        nodes, first, sequence = np.unique(np.concatenate(held), return_index=True, return_inverse=True)
        order = first.argsort()  # number the events as they appear, so that equal memories have equal states
        return {
            "fields": list(self.events.fields),
            "events": self.events.table(nodes[order].tolist()),
            "sequence": order.argsort()[sequence].astype(np.int64),
            "episodes": np.array(self.episodes(), dtype=np.int64),
            "lengths": np.array([len(each) for each in self._episodes.values()], dtype=np.int64),
            "confidence": self.confidence.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """A memory that holds a saved state, for reading it without the settings that it was made with."""
        room = len(saved_array(state, "lengths", (None,), dtype=np.int64)) + 1
        memory = cls(_saved_fields(state), EpisodicSettings(forgetting=Forgetting(capacity=room)))
        memory.restore(state)
        return memory

    def restore(self, state: State) -> None:
        fields = Names("fields", self.events.fields).arrangement(dict.fromkeys(_saved_fields(state)))
        if fields.new and self._absent is None:
            raise ValueError(f"the saved events lack the fields {[self.events.fields[new] for new in fields.new]}")
        table = fields.apply(saved_array(state, "events", (None, fields.saved)), self._absent or 0.0)
        sequence = saved_array(state, "sequence", (None,), 0, len(table) - 1, np.int64)
        lengths = saved_array(state, "lengths", (None,), 1, len(sequence), np.int64)
        episodes = saved_array(state, "episodes", (len(lengths),), dtype=np.int64).tolist()
        if sorted(episodes) != list(range(len(episodes))) or lengths.sum() > len(sequence):
            raise ValueError("the saved episodes' numbers or lengths do not fit the saved events")
        confidence = self.confidence.restored(saved(state, "confidence"), len(episodes))
        events = EventLayer(self.events.fields)
        *closed, unfinished = (
            array("q", map(events.hold, table[part].tolist())) for part in np.split(sequence, lengths.cumsum())
        )
        self.events, self.confidence, self._open, self._tape = events, confidence, unfinished, None
        self._episodes = dict(zip(episodes, closed, strict=True))


def _saved_fields(state: State) -> list[str]:
    fields = saved(state, "fields")
    if not isinstance(fields, list) or not fields or not all(isinstance(field, str) for field in fields):
        raise ValueError("the saved fields are not a list of names")
    return fields
