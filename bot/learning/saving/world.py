"""Where items lie and what tends to follow what, as version 1 of membot's memory file holds them."""

from collections.abc import Mapping

from bot.knowledge import Entries
from bot.learning.episodic.numbering import ITEM_SLOTS, MAP_SLOTS, Vocabulary
from bot.learning.parts import Learner
from memory import Memory, Places, State, Succession, restore_all
from memory.checks import saved, saved_only

_WORLD = 800_000.0  # the range of each coordinate
_HAPPENINGS = ("a pickup", "sighting an enemy", "hitting it", "being hurt", "a kill", "its own death")
_PLACES_LISTED = 20


class WorldKnowledge(Learner):
    """Keeps and shows what a file holds, and learns no more: the server says where items are, and recall what follows
    what."""

    def __init__(self, names: Vocabulary) -> None:
        self.places = Places(ITEM_SLOTS, _nothing, dimensions=4)
        self.succession = Succession(len(_HAPPENINGS), _nothing)
        self._names = names

    def __len__(self) -> int:
        return len(self.places) + len(self.succession)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"world": self}

    def state(self) -> State:
        return {"places": self.places.state(), "succession": self.succession.state()}

    def restore(self, state: State) -> None:
        parts = {"places": self.places, "succession": self.succession}
        saved_only(state, parts)
        restore_all(parts, {name: saved(state, name) for name in parts})

    def knowledge(self) -> Entries:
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


def _nothing(event: object) -> None:
    return None
