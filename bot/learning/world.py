"""The paper's other two kinds of semantic memory: where items lie, and what tends to follow what."""

import math
from collections import deque
from collections.abc import Mapping, Sequence

from bot.knowledge import Entries
from bot.learning.episodes import NONE, Trace
from bot.learning.numbering import ITEM_SLOTS, MAP_SLOTS, Vocabulary
from bot.learning.parts import Learner
from memory import Event, Memory, Places, State, Succession, restore_all
from memory.checks import saved, saved_only

_REGION = 400.0  # the sides of one place add up to at most this
_WORLD = 2 * _REGION * MAP_SLOTS  # so that neighbouring map numbers lie too far apart to share a place
_HAPPENINGS = ("a pickup", "sighting an enemy", "hitting it", "being hurt", "a kill", "its own death")
_PLACES_LISTED = 20
_PLAYED_BACK_A_TICK = 4


def item_place(event: Sequence[float]) -> tuple[float, list[float]] | None:
    trace = Trace._make(event)
    if trace.item == NONE:
        return None
    return trace.item, [
        trace.map / MAP_SLOTS,
        *(min(max(0.5 + at / _WORLD, 0), 1) for at in (trace.x, trace.y, trace.z)),
    ]


def happening(event: Sequence[float]) -> int | None:
    """The weightiest of `_HAPPENINGS` in an event."""
    trace = Trace._make(event)
    if trace.outcome:
        return 4 if trace.outcome > 0 else 5
    if trace.taken or trace.gun_damage:
        return 3 if trace.taken else 2
    return 0 if trace.item != NONE else 1 if trace.distance != NONE else None


class WorldKnowledge(Learner):
    """For people and their own bots to read. MemBot decides nothing by it: the export already says where items are.

    An episode's playback is queued and taken a few events a tick, which keeps the tick of a kill short.
    """

    def __init__(self, names: Vocabulary) -> None:
        self.places = Places(ITEM_SLOTS, item_place, dimensions=4, vigilance=1 - _REGION / _WORLD / 4)
        self.succession = Succession(len(_HAPPENINGS), happening)
        self._names = names
        self._queue: deque[Event | None] = deque()  # None ends an episode

    def __len__(self) -> int:
        return len(self.places) + len(self.succession)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"world": self}

    def learn(self, event: object) -> None:
        self.catch_up(_PLAYED_BACK_A_TICK)

    def observe(self, event: Event) -> None:
        self._queue.append(event)

    def end_episode(self) -> None:
        self._queue.append(None)

    def catch_up(self, most: float = math.inf) -> None:
        for _ in range(int(min(most, len(self._queue)))):
            if (event := self._queue.popleft()) is None:
                self.succession.end_episode()
            else:
                self.places.observe(event)
                self.succession.observe(event)

    def state(self) -> State:
        self.catch_up()
        return {"places": self.places.state(), "succession": self.succession.state()}

    def restore(self, state: State) -> None:
        self.catch_up()
        parts = {"places": self.places, "succession": self.succession}
        saved_only(state, parts)
        restore_all(parts, {name: saved(state, name) for name in parts})

    def knowledge(self) -> Entries:
        self.catch_up()
        facts = [
            f"after {earlier} comes " + ", ".join(f"{_HAPPENINGS[kind]} {share:.0%}" for kind, share in later.items())
            for number, earlier in enumerate(_HAPPENINGS)
            if (later := self.succession.after(number))
        ]
        items = self._names.items
        places = [place for number in range(len(items.names)) for place in self.places.where(number)]
        for place in sorted(places, key=lambda place: -place.evidence)[:_PLACES_LISTED]:
            level, *centre = place.span.centre
            where = ", ".join(f"{(at - 0.5) * _WORLD:z.0f}" for at in centre)
            name, map_name = items.name(place.object).replace("_", " "), self._names.maps.name(round(level * MAP_SLOTS))
            facts.append(f"{name} lies near {where} on {map_name} ({place.evidence:.0f} taken)")
        return {"facts": facts}
