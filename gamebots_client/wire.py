"""This module defines the types of value on the wire, and the base classes of messages and commands."""

from typing import Annotated

from msgspec import Struct

Vec = tuple[float, float, float]
"""A `Vec` is the x, y and z of a point in Unreal units (uu), or of a velocity in uu per game second. Z points up."""

Rot = tuple[int, int, int]
"""A `Rot` is a pitch, a yaw and a roll. A full turn is 65536, and the server does not reduce them to one turn."""

Ref = Annotated[str, "reference"]
"""A `Ref` is the id or the class of a game object. It is an empty string where the wire says `None`."""

ORIGIN: Vec = (0.0, 0.0, 0.0)
FULL_TURN = 65536


class Message(Struct, frozen=True, rename="pascal", tag_field="_word", gc=False):
    """A `Message` is one line from the server. Each subclass has that line's first word as its tag."""


class Command(Struct, frozen=True, rename="pascal", tag_field="_word", gc=False):
    """A `Command` is one line to the server. Each subclass has that line's first word as its tag."""
