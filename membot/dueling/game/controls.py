"""These are the messages in which the page reports a person's keys and mouse.

Each has a method `apply`, which passes it on to the person's body in the arena.
"""

from typing import Annotated, Literal

import msgspec

from arena.play.person import Key, Person
from arena.rules import GAME_SECONDS_PER_SECOND

_Angle = Annotated[float, msgspec.Meta(ge=-65536, le=65536)]


class Look(msgspec.Struct, tag="look"):
    """A `Look` turns the view. Its angles are in the game's units, 65,536 to a full turn."""

    pitch: _Angle
    yaw: _Angle

    def apply(self, person: Person) -> None:
        person.look(self.pitch, self.yaw)


class Press(msgspec.Struct, tag="press"):
    """A `Press` says that a key or button went down. Its time lets the arena recognise a double tap."""

    key: Key
    seconds: float  # by the page's clock

    def apply(self, person: Person) -> None:
        person.press(self.key, self.seconds * GAME_SECONDS_PER_SECOND)


class Release(msgspec.Struct, tag="release"):
    """A `Release` says that a key or button went up."""

    key: Key

    def apply(self, person: Person) -> None:
        person.release(self.key)


class ChooseWeapon(msgspec.Struct, tag="choose"):
    """A `ChooseWeapon` asks for the weapon with this key."""

    weapon: str

    def apply(self, person: Person) -> None:
        person.weapon_controls.choose(self.weapon)


class CycleWeapon(msgspec.Struct, tag="cycle"):
    """A `CycleWeapon` asks for the next weapon (1) or the previous one (-1)."""

    direction: Literal[-1, 1]

    def apply(self, person: Person) -> None:
        person.weapon_controls.cycle(self.direction)


class Pause(msgspec.Struct, tag="pause"):
    """A `Pause` says that the page has lost the mouse, or has got it back."""

    paused: bool

    def apply(self, person: Person) -> None:
        """Release every key, since the page is not told of one that is released while it lacks the focus."""
        person.release_all()


Control = Look | Press | Release | ChooseWeapon | CycleWeapon | Pause
DECODER: msgspec.json.Decoder[Control] = msgspec.json.Decoder(Control)
