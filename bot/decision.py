"""This module defines what a bot tells its body: a behaviour, the details of a decision, and the reasons for it."""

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
        """Return the name that recordings and the viewer show, such as "run around"."""
        return self.name.lower().replace("_", " ")


class Behaviour(_Labelled):
    """A `Behaviour` is one of the four built-in ways of moving.

    It decides only where the bot goes. In every behaviour, the gun fires as the decision's `aim` says.

    Attributes:
        RUN_AROUND: Run to the decision's `goal`, or else to one random point after another.
        COLLECT_ITEMS: Go to the decision's `item`, or else to the nearest useful item.
        ESCAPE: Run to a place that is hidden from the enemy and that the bot can reach first.
        ENGAGE: Circle the enemy in sight, or go to where one was last seen or heard.
    """

    RUN_AROUND = 0
    COLLECT_ITEMS = 1
    ESCAPE = 2
    ENGAGE = 3


class FlagBehaviour(_Labelled):
    """A `FlagBehaviour` is one of the three ways of moving that capture the flag adds.

    They are not members of `Behaviour`, because a learner for duels may take `len(Behaviour)` as its number of actions.
    In a game without flags, each of them runs around.

    Attributes:
        TAKE_FLAG: Go for the other team's flag, or escort the team-mate who carries it.
        BRING_FLAG_HOME: Run to the bot's own base, and wait near it until its own flag is there.
        DEFEND_FLAG: Guard the bot's own flag, chase its carrier, or go to where it was dropped.
    """

    TAKE_FLAG = 4
    BRING_FLAG_HOME = 5
    DEFEND_FLAG = 6


@dataclass(frozen=True)
class OwnBehaviour:
    """An `OwnBehaviour` is a way of moving that you write yourself. The body still works the gun.

    Attributes:
        label: The name by which recordings, the viewer and memories know the behaviour. It must differ from the
            built-in labels. Two behaviours with the same label are equal.
        move: A function `move(tick, face)` that returns one tick's movement commands, or None to run around. `face` is
            what the body wants to look at; pass it on to the methods of `tick.navigator`.
    """

    label: str
    move: Callable[..., Sequence[Command] | None] = field(compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.label, str) and self.label and callable(self.move)):
            raise TypeError('OwnBehaviour takes a label and a function, as in OwnBehaviour("hide", hide)')
        if self.label in _BY_LABEL:
            raise ValueError(f"{self.label!r} is the label of a built-in behaviour; choose another")


AnyBehaviour = Behaviour | FlagBehaviour | OwnBehaviour
"""`AnyBehaviour` is the type of every behaviour, built-in or your own."""
_BY_LABEL: dict[str, AnyBehaviour] = {each.label: each for kind in (Behaviour, FlagBehaviour) for each in kind}


@lru_cache(maxsize=256)
def behaviour_named(label: str) -> AnyBehaviour | None:
    """Return the behaviour that has this label in a recording, or None if the label is empty.

    An unknown label gives an `OwnBehaviour` that only runs around, because a recording does not hold its function.
    """
    if label in _BY_LABEL:
        return _BY_LABEL[label]
    return OwnBehaviour(label, lambda tick, face: None) if label else None


class Why(NamedTuple):
    """A `Why` explains a decision. It is stored in recordings and shown in the viewer, and has no effect on play.

    Attributes:
        rule: The rule that chose the behaviour, in words. Further lines may explain other choices. The viewer makes
            a heading of a short first word with a colon, as in `"Item: It needs health."`.
        value: The reward that the bot expects from the behaviour, or None if it has no estimate.
        exploring: Whether the behaviour was chosen to try it out, and not because it seemed best.
        ranking: The label and score of each gun that was considered, best first.
        gun_reason: What chose the gun, such as `"table"`, `"chance"`, `"memory"`, `"recall"` or `"kept in hand"`.
        episode: The number of the recalled episode on which `expects` is based, or None.
        expects: The location at which the bot expects a hidden enemy to appear, or None.
        timers: The items that the bot is waiting for. Each entry holds the item's label, its location, and the game
            time in seconds at which it is due back.
        episode_time: When the recalled event of `episode` happened: how many matches ago, and at which game time in
            seconds. It is None if that is not known.
    """

    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()
    gun_reason: str = ""
    episode: int | None = None
    expects: Vec | None = None
    timers: tuple[tuple[str, Vec, float], ...] = ()
    episode_time: tuple[int, float] | None = None


_OPTIONAL = ("episode", "expects", "timers", "episode_time")  # a recording leaves these out when they are empty


AimName = Literal["lock", "lead", "hold"]
"""An `AimName` is one of the three aims that are not a location."""
Aim = AimName | Vec
"""An aim says how to fire. With "lock" the server aims at the enemy in sight. With "lead" the body aims at where that
enemy will be. With "hold" the bot does not fire. A location is fired at, with or without an enemy in sight.
"""


def name_of(aim: Aim) -> str:
    """Return the word that events and recordings use for an aim: "lock", "lead", "hold" or "location"."""
    return aim if isinstance(aim, str) else "location"


class Decision(NamedTuple):
    """A `Decision` is a behaviour together with the details of how to carry it out.

    Only `behaviour` is required. The body chooses whatever is left as None, in the same way as it does for AdvanceBot.

    Attributes:
        behaviour: How to move: a `Behaviour`, a `FlagBehaviour` or an `OwnBehaviour`.
        gun: The weapon and fire mode to use. If it is None or not in `tick.guns`, the body chooses one from its table
            of damage by distance.
        why: The reasons for the decision, which the viewer shows.
        distance: The distance to keep from the enemy while engaging, in Unreal units. By default it suits the weapon.
        item: The item to go to while collecting, which is one of `tick.items.known.values()`. If it has not come back
            yet, the bot waits for it there. The default is `tick.item`.
        goal: The location to go to while running around. By default the bot goes to random points.
        also: Further commands to send on this tick, in addition to the body's own.
        dodge: A direction `(x, y, z)` in world coordinates in which to dodge, or True to dodge out of the line of fire.
            The body dodges only if it can land safely.
        face: The location to look at while no enemy is in sight. By default the bot looks ahead, or turns to find an
            attacker when it is hurt.
        aim: How to fire. With `"lock"` the server aims at the enemy in sight. With `"lead"` the body aims at where that
            enemy will be. With `"hold"` the bot does not fire. A location `(x, y, z)` is fired at, with or without an
            enemy in sight.
    """

    behaviour: AnyBehaviour
    gun: Gun | None = None
    why: Why = Why()
    distance: float | None = None
    item: KnownItem | None = None
    goal: Vec | None = None
    also: Sequence[Command] = ()
    dodge: Vec | bool = False
    face: Vec | None = None
    aim: Aim = "lock"


class Reasons(NamedTuple):
    """A `Reasons` record says what the body did on a tick and why, in the form that a recording keeps.

    Attributes:
        behaviour: The label of the behaviour. It is empty if the bot drove the body with its own commands.
        gun: The label of the gun that the body used, or None.
        why: The bot's explanation of its decision.
        aim: The name of the aim: `"lock"`, `"lead"`, `"hold"` or `"location"`.
    """

    behaviour: str = ""
    gun: str | None = None
    why: Why = Why()
    aim: str = "lock"

    def to_note(self) -> dict[str, Any]:
        """Return the record as JSON data, for a note in a recording."""
        given = {
            name: value
            for name, value in self.why._asdict().items()
            if name not in _OPTIONAL or value not in (None, ())
        }
        aim = {} if self.aim == "lock" else {"aim": self.aim}
        return {"behaviour": self.behaviour, "gun": self.gun, **given, **aim}

    @classmethod
    def from_note(cls, note: object) -> "Reasons":
        """Read the record from a recording's note, whichever version wrote it.

        Args:
            note: The note's JSON data. If its explanation is unreadable, the behaviour, gun and aim are still read.
        """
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
