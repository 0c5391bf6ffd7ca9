"""What a bot tells its body."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import msgspec

from bot.gun import Gun
from bot.senses.items import KnownItem
from gamebots_client import Command, Vec


class _Labelled(IntEnum):
    @cached_property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Behaviour(_Labelled):
    """Where the legs go. In every behaviour the gun fires as the decision's `aim` says."""

    RUN_AROUND = 0
    COLLECT_ITEMS = 1
    ESCAPE = 2
    ENGAGE = 3


class FlagBehaviour(_Labelled):
    """Three more, for capture the flag. They stand apart, since a duel's learner may count the `Behaviour`s."""

    TAKE_FLAG = 4
    BRING_FLAG_HOME = 5
    DEFEND_FLAG = 6


@dataclass(frozen=True)
class OwnBehaviour:
    """A user's behaviour. Recordings, the viewer and memories know it by its label, and two with one label are equal.

    `move(tick, face)` gives one tick's commands for the legs, or None to run around. The body works the gun.
    """

    label: str
    move: Callable[..., Sequence[Command] | None] = field(compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.label, str) and self.label and callable(self.move)):
            raise TypeError('OwnBehaviour takes a label and a function, as in OwnBehaviour("hide", hide)')
        if self.label in _BY_LABEL:
            raise ValueError(f"{self.label!r} is the label of a built-in behaviour; choose another")


AnyBehaviour = Behaviour | FlagBehaviour | OwnBehaviour
_BY_LABEL: dict[str, AnyBehaviour] = {each.label: each for kind in (Behaviour, FlagBehaviour) for each in kind}


@lru_cache(maxsize=256)
def behaviour_named(label: str) -> AnyBehaviour | None:
    """The behaviour that a recording names. A user's own comes back without its moves."""
    if label in _BY_LABEL:
        return _BY_LABEL[label]
    return OwnBehaviour(label, lambda tick, face: None) if label else None


class Why(NamedTuple):
    """The reasons for a decision, which go into recordings and so to the viewer."""

    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()  # guns by label, best first
    gun_reason: str = ""  # what chose the gun: "table", "chance", "memory", "recall" or "kept in hand"
    episode: int | None = None  # the recalled one behind `expects`
    expects: Vec | None = None  # where the bot expects a hidden enemy to appear
    timers: tuple[tuple[str, Vec, float], ...] = ()  # items that are gone: label, place, and game time when due back
    episode_time: tuple[int, float] | None = None  # when the recalled event happened: matches ago, and game time


_OPTIONAL = ("episode", "expects", "timers", "episode_time")  # a recording leaves these out when they are empty


AimName = Literal["lock", "lead", "hold"]
Aim = AimName | Vec
"""How to fire. With "lock" the server aims at the enemy in sight, and with "lead" the body aims at where that enemy
will be. A location is fired at with or without an enemy in sight. With "hold" the bot does not fire.
"""


def name_of(aim: Aim) -> str:
    """Returns the word by which events and recordings know an aim: "lock", "lead", "hold" or "location"."""
    return aim if isinstance(aim, str) else "location"


class Decision(NamedTuple):
    """A behaviour and its particulars. Whatever is left as None, the body chooses as it does for AdvanceBot."""

    behaviour: AnyBehaviour
    gun: Gun | None = None
    why: Why = Why()
    distance: float | None = None  # to keep from the enemy when engaging
    item: KnownItem | None = None  # to make for when collecting, and to wait for if it is not back yet
    goal: Vec | None = None  # to make for when running around
    also: Sequence[Command] = ()  # sent as well as the body's own
    dodge: Vec | bool = False  # a direction in the world; or True, for out of the line of fire
    face: Vec | None = None  # to look at while no enemy is in sight
    aim: Aim = "lock"  # or "lead", "hold", or a location to fire at


class Reasons(NamedTuple):
    """What the body did on a tick and why, as a recording keeps it. With no behaviour, the bot drove the body."""

    behaviour: str = ""  # its label
    gun: str | None = None  # the label of the one that the body used
    why: Why = Why()
    aim: str = "lock"  # its name

    def to_note(self) -> dict[str, Any]:
        given = {
            name: value
            for name, value in self.why._asdict().items()
            if name not in _OPTIONAL or value not in (None, ())
        }
        aim = {} if self.aim == "lock" else {"aim": self.aim}
        return {"behaviour": self.behaviour, "gun": self.gun, **given, **aim}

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
        return cls(
            str(note.get("behaviour", "")), gun if isinstance(gun, str) else None, why, str(note.get("aim", "lock"))
        )
