"""The kinds of value on the wire, and the bases from which messages and commands are declared."""

from typing import Annotated

from msgspec import Struct

Vec = tuple[float, float, float]
"""A place or a velocity in Unreal units, Z up."""

Rot = tuple[int, int, int]
"""Pitch, yaw and roll; a full turn is 65536, and the server does not reduce them to one turn."""

Ref = Annotated[str, "reference"]
"""The id or class of a game object. Empty where the wire says `None`."""

ORIGIN: Vec = (0.0, 0.0, 0.0)
FULL_TURN = 65536


class Message(Struct, frozen=True, rename="pascal", tag_field="_word", gc=False):
    """A line from the server. Its tag is the line's first word."""


class Command(Struct, frozen=True, rename="pascal", tag_field="_word", gc=False):
    """A line to the server. Its tag is the line's first word."""
