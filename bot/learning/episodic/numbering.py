"""This module numbers maps, weapons, items and behaviours, because the memories can hold only numbers.

A server may bring new maps and weapons, so names are numbered as they are met, and are saved with the memories.
"""

from collections.abc import Iterable, Mapping

from bot.gun import Gun
from bot.learning.parts import Learner
from bot.learning.state import PAPER_BEHAVIOURS
from mapdata.catalogue import PICKUPS, WEAPONS
from memory import Memory, State

# These are the widths of saved arrays, so they must not change with the catalogue, which has 10 weapons and 26 items.
WEAPON_SLOTS, ITEM_SLOTS, MAP_SLOTS, BEHAVIOUR_SLOTS = 20, 52, 1000, 1000
GUN_SLOTS = 2 * WEAPON_SLOTS
OTHERS = "any other"


class Numbering:
    """A `Numbering` gives each name a number, in the order in which the names are met.

    Args:
        size: How many numbers there are. The last is named `OTHERS`, and all further names share it.
        first: The names that are numbered from the start.
    """

    def __init__(self, size: int, first: Iterable[str] = ()) -> None:
        self.size = size
        self.names = list(first)[:size]

    def number(self, name: str) -> int:
        """Return the number of a name, and give it the next free one if it is new."""
        try:
            return self.names.index(name)
        except ValueError:
            if len(self.names) < self.size:
                self.names.append(name if len(self.names) < self.size - 1 else OTHERS)
            return len(self.names) - 1

    def find(self, name: object) -> int | None:
        """Return the number of a name, or of an object with that `label`, or None if it has none.

        Letter case is ignored, and a space matches an underscore. This never numbers a new name.
        """
        label = str(getattr(name, "label", name))
        if label in self.names:
            return self.names.index(label)
        return next((k for k, each in enumerate(self.names) if _plain(each) == _plain(label)), None)

    def name(self, number: float) -> str:
        """Return the name that has this number, or "unknown"."""
        return self.names[int(number)] if 0 <= number < len(self.names) else "unknown"

    def state(self) -> State:
        """Return a snapshot of the names."""
        return {"names": list(self.names)}

    def restore(self, state: State) -> None:
        """Replace the names by those of a saved `state`, or raise ValueError if it is damaged."""
        names = state.get("names") if isinstance(state, dict) else None
        if not isinstance(names, list) or len(names) > self.size or not all(isinstance(name, str) for name in names):
            raise ValueError("the saved list of names is damaged")
        self.names = list(names)


class GunNumbering(Numbering):
    """A `GunNumbering` numbers weapons, and derives from each a gun number for both of its fire modes."""

    def __init__(self, weapons: int = WEAPON_SLOTS) -> None:
        super().__init__(weapons, WEAPONS)

    def gun_number(self, gun: Gun) -> int:
        """Return the number of a gun: twice its weapon's number, plus 1 for the alternative fire mode."""
        return 2 * self.number(gun.weapon) + gun.alt

    def gun(self, number: float) -> Gun:
        """Return the gun that has this gun number."""
        return Gun(self.name(number // 2), bool(number % 2))

    def numbers(self) -> range:
        """Return the gun numbers of all the weapons that have been numbered so far."""
        return range(2 * len(self.names))


class GunLabels:
    """`GunLabels` translates between stored gun numbers and the guns that a recall's cue or result names."""

    def __init__(self, guns: GunNumbering) -> None:
        self._guns = guns

    def find(self, name: object) -> int | None:
        """Return the number of a `Gun` or of a gun's label.

        A `Gun` that was never met gives None, and an unknown label raises ValueError.
        """
        if isinstance(name, Gun):
            return self._guns.gun_number(name) if name.weapon in self._guns.names else None
        return _known("gun", name, [self.name(number) for number in self._guns.numbers()])

    def name(self, number: float) -> str:
        """Return the label of the gun that has this number."""
        return self._guns.gun(number).label


class ItemLabels:
    """`ItemLabels` translates between stored item numbers and the kinds of item that a recall's cue or result names."""

    def __init__(self, items: Numbering) -> None:
        self._items = items

    def find(self, name: object) -> int | None:
        """Return the number of a `KnownItem`, of a `Pickup` or of a pickup's label.

        A pickup that was never met gives None, and an unknown label raises ValueError.
        """
        if key := getattr(getattr(name, "pickup", name), "key", None):
            return self._items.find(key)
        return _known("item", name, [self.name(number) for number in range(len(self._items.names))])

    def name(self, number: float) -> str:
        """Return the label of the kind of item that has this number."""
        return self._items.name(number).replace("_", " ")


def _known(kind: str, name: object, labels: list[str]) -> int:
    """Return the position of `name` in `labels`, or raise ValueError.

    The game's guns and items are all numbered from the start, so any other text is probably a typing mistake.
    """
    if (number := Numbering(len(labels), labels).find(name)) is None:
        raise ValueError(f"this memory knows no {kind} {name!r}; it knows {', '.join(labels)}")
    return number


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", " ")


class Vocabulary(Learner):
    """A `Vocabulary` holds the numberings that a bot's episodic and semantic memories share, and saves them.

    Attributes:
        maps: The numbers of the maps.
        guns: The numbers of the weapons and guns.
        items: The numbers of the kinds of item.
        behaviours: The numbers of the behaviours.
    """

    def __init__(self) -> None:
        self.maps = Numbering(MAP_SLOTS)
        self.guns = GunNumbering()
        self.items = Numbering(ITEM_SLOTS, PICKUPS)
        self.behaviours = Numbering(BEHAVIOUR_SLOTS, (each.label for each in PAPER_BEHAVIOURS))

    @property
    def memories(self) -> Mapping[str, Memory]:
        names = {"map": self.maps, "weapon": self.guns, "item": self.items, "behaviour": self.behaviours}
        return {f"{kind} names": numbering for kind, numbering in names.items()}
