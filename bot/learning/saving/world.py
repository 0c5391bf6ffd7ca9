"""This module keeps what older versions of membot learned about the places of items and the order of events.

No bot learns or uses that knowledge now: the server says where items are, and episodic recall says what follows what.
The module exists because memory files of version 1 hold it, and they must still open whole.
"""

from collections.abc import Mapping

from bot.knowledge import Entries
from bot.learning.episodic.numbering import ITEM_SLOTS, MAP_SLOTS, Vocabulary
from bot.learning.parts import Learner
from memory import Memory, Places, State, Succession, restore_all
from memory.checks import saved, saved_only

_WORLD_WIDTH = 800_000.0  # each coordinate was scaled to 0-1 from a range this wide, centred on 0
_EVENT_KINDS = ("a pickup", "sighting an enemy", "hitting it", "being hurt", "a kill", "its own death")
_PLACES_LISTED = 20


class WorldKnowledge(Learner):
    """A `WorldKnowledge` learner loads, shows and saves again the memory `world` of an older file. It learns nothing.

    Attributes:
        places: The semantic memory of where each kind of item was picked up.
        succession: The semantic memory of which kind of event follows which.
    """

    def __init__(self, names: Vocabulary) -> None:
        self.places = Places(ITEM_SLOTS, _nothing, dimensions=4)
        self.succession = Succession(len(_EVENT_KINDS), _nothing)
        self._names = names

    def __len__(self) -> int:
        return len(self.places) + len(self.succession)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"world": self}

    def state(self) -> State:
        """Return a snapshot of both memories."""
        return {"places": self.places.state(), "succession": self.succession.state()}

    def restore(self, state: State) -> None:
        """Restore both memories from a saved `state`."""
        parts = {"places": self.places, "succession": self.succession}
        saved_only(state, parts)
        restore_all(parts, {name: saved(state, name) for name in parts})

    def knowledge(self) -> Entries:
        """Return as facts what follows each kind of event, and the places with the most pickups."""
        facts = [
            f"after {earlier} comes " + ", ".join(f"{_EVENT_KINDS[kind]} {share:.0%}" for kind, share in later.items())
            for number, earlier in enumerate(_EVENT_KINDS)
            if (later := self.succession.after(number))
        ]
        items = self._names.items
        places = [place for number in range(len(items.names)) for place in self.places.where(number)]
        for place in sorted(places, key=lambda place: -place.evidence)[:_PLACES_LISTED]:
            level, *centre = place.span.centre
            where = ", ".join(f"{(at - 0.5) * _WORLD_WIDTH:z.0f}" for at in centre)
            name, map_name = items.name(place.object).replace("_", " "), self._names.maps.name(round(level * MAP_SLOTS))
            facts.append(f"{name} lies near {where} on {map_name} ({place.evidence:.0f} taken)")
        return {"facts": facts}


def _nothing(event: object) -> None:
    """Take no sample from an event, so that the memory never learns."""
    return
