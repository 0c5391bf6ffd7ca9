"""Memories hold numbers, and servers bring new maps and weapons. The names behind the numbers are saved with them."""

from collections.abc import Iterable, Mapping

from bot.gun import Gun
from bot.learning.parts import Learner
from bot.learning.state import PAPER_BEHAVIOURS
from mapdata.catalogue import PICKUPS, WEAPONS
from memory import Memory, State

# These are the widths of saved arrays, so they do not follow the catalogue. It takes 10 weapons and 26 items.
WEAPON_SLOTS, ITEM_SLOTS, MAP_SLOTS, BEHAVIOUR_SLOTS = 20, 52, 1000, 1000
GUN_SLOTS = 2 * WEAPON_SLOTS
OTHERS = "any other"


class Numbering:
    """Numbers names as they turn up. The last of `size` numbers is called OTHERS, and all further names share it."""

    def __init__(self, size: int, first: Iterable[str] = ()) -> None:
        self.size = size
        self.names = list(first)[:size]

    def number(self, name: str) -> int:
        try:
            return self.names.index(name)
        except ValueError:
            if len(self.names) < self.size:
                self.names.append(name if len(self.names) < self.size - 1 else OTHERS)
            return len(self.names) - 1

    def find(self, name: object) -> int | None:
        """The number of a name in any letter case, or of a thing with that label. It never numbers a new one."""
        label = str(getattr(name, "label", name))
        if label in self.names:
            return self.names.index(label)
        return next((k for k, each in enumerate(self.names) if _plain(each) == _plain(label)), None)

    def name(self, number: float) -> str:
        return self.names[int(number)] if 0 <= number < len(self.names) else "unknown"

    def state(self) -> State:
        return {"names": list(self.names)}

    def restore(self, state: State) -> None:
        names = state.get("names") if isinstance(state, dict) else None
        if not isinstance(names, list) or len(names) > self.size or not all(isinstance(name, str) for name in names):
            raise ValueError("the saved list of names is damaged")
        self.names = list(names)


class GunNumbering(Numbering):
    """Numbers weapons, and so guns: each weapon has one number for each of its two fire modes."""

    def __init__(self, weapons: int = WEAPON_SLOTS) -> None:
        super().__init__(weapons, WEAPONS)

    def gun_number(self, gun: Gun) -> int:
        return 2 * self.number(gun.weapon) + gun.alt

    def gun(self, number: float) -> Gun:
        return Gun(self.name(number // 2), bool(number % 2))

    def numbers(self) -> range:
        """Those of the guns met so far."""
        return range(2 * len(self.names))


class GunLabels:
    """Guns as a cue gives them: a `Gun`, or its label."""

    def __init__(self, guns: GunNumbering) -> None:
        self._guns = guns

    def find(self, name: object) -> int | None:
        if isinstance(name, Gun):
            return self._guns.gun_number(name) if name.weapon in self._guns.names else None
        return _known("gun", name, [self.name(number) for number in self._guns.numbers()])

    def name(self, number: float) -> str:
        return self._guns.gun(number).label


class ItemLabels:
    """Kinds of item as a cue gives them: a `KnownItem`, its `Pickup`, or its label."""

    def __init__(self, items: Numbering) -> None:
        self._items = items

    def find(self, name: object) -> int | None:
        if key := getattr(getattr(name, "pickup", name), "key", None):
            return self._items.find(key)
        return _known("item", name, [self.name(number) for number in range(len(self._items.names))])

    def name(self, number: float) -> str:
        return self._items.name(number).replace("_", " ")


def _known(kind: str, name: object, labels: list[str]) -> int:
    """The game's guns and items are numbered from the start, so any other text is a slip."""
    if (number := Numbering(len(labels), labels).find(name)) is None:
        raise ValueError(f"this memory knows no {kind} {name!r}; it knows {', '.join(labels)}")
    return number


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", " ")


class Vocabulary(Learner):
    """The numberings that episodic memory and the semantic memories share."""

    def __init__(self) -> None:
        self.maps = Numbering(MAP_SLOTS)
        self.guns = GunNumbering()
        self.items = Numbering(ITEM_SLOTS, PICKUPS)
        self.behaviours = Numbering(BEHAVIOUR_SLOTS, (each.label for each in PAPER_BEHAVIOURS))

    @property
    def memories(self) -> Mapping[str, Memory]:
        names = {"map": self.maps, "weapon": self.guns, "item": self.items, "behaviour": self.behaviours}
        return {f"{kind} names": numbering for kind, numbering in names.items()}
