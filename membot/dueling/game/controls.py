"""The messages by which the page tells of a person's keys and mouse."""

from typing import Annotated, Literal

import msgspec

from arena.play.person import Key, Person
from arena.rules import GAME_SECONDS_PER_SECOND

_Angle = Annotated[float, msgspec.Meta(ge=-65536, le=65536)]


class Look(msgspec.Struct, tag="look"):
    pitch: _Angle
    yaw: _Angle

    def apply(self, person: Person) -> None:
        person.look(self.pitch, self.yaw)


class Press(msgspec.Struct, tag="press"):
    key: Key
    seconds: float  # by the page's clock

    def apply(self, person: Person) -> None:
        person.press(self.key, self.seconds * GAME_SECONDS_PER_SECOND)


class Release(msgspec.Struct, tag="release"):
    key: Key

    def apply(self, person: Person) -> None:
        person.release(self.key)


class ChooseWeapon(msgspec.Struct, tag="choose"):
    weapon: str

    def apply(self, person: Person) -> None:
        person.weapon_controls.choose(self.weapon)


class CycleWeapon(msgspec.Struct, tag="cycle"):
    direction: Literal[-1, 1]

    def apply(self, person: Person) -> None:
        person.weapon_controls.cycle(self.direction)


class Pause(msgspec.Struct, tag="pause"):
    paused: bool

    def apply(self, person: Person) -> None:
        """The page hears of no key that is released while it is away."""
        person.release_all()


Control = Look | Press | Release | ChooseWeapon | CycleWeapon | Pause
DECODER: msgspec.json.Decoder[Control] = msgspec.json.Decoder(Control)
