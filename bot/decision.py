"""What a bot tells its body."""

from enum import IntEnum
from typing import Any, NamedTuple

import msgspec

from bot.gun import Gun
from bot.senses.items import KnownItem
from gamebots_client import Vec


class Behaviour(IntEnum):
    """Where the legs go. In every behaviour the gun fires at an enemy in sight."""

    RUN_AROUND = 0
    COLLECT_ITEMS = 1
    ESCAPE = 2
    ENGAGE = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Why(NamedTuple):
    """The reasons for a decision, which go into recordings and so to the viewer."""

    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()  # guns by label, best first
    gun_reason: str = ""  # what chose the gun: "table", "chance", "memory" or "kept in hand"


class Decision(NamedTuple):
    """A behaviour and its particulars. Whatever is left as None, the body chooses as it does for AdvanceBot."""

    behaviour: Behaviour
    gun: Gun | None = None
    why: Why = Why()
    distance: float | None = None  # to keep from the enemy when engaging
    item: KnownItem | None = None  # to make for when collecting
    goal: Vec | None = None  # to make for when running around


class Reasons(NamedTuple):
    """What the body did on a tick and why, as a recording keeps it. With no behaviour, the bot drove the body."""

    behaviour: str = ""  # its label
    gun: str | None = None  # the label of the one that the body used
    why: Why = Why()

    def to_note(self) -> dict[str, Any]:
        return {"behaviour": self.behaviour, "gun": self.gun, **self.why._asdict()}

    @classmethod
    def from_note(cls, note: object) -> "Reasons":
        """Reads a note of any version. One with an unreadable Why still gives its behaviour."""
        if not isinstance(note, dict):
            return cls()
        try:
            why = msgspec.convert([note.get(name, usual) for name, usual in Why()._asdict().items()], Why)
        except msgspec.ValidationError:
            why = Why()
        gun = note.get("gun")
        return cls(str(note.get("behaviour", "")), gun if isinstance(gun, str) else None, why)
