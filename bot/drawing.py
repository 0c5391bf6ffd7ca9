"""The marks that a bot draws on the map, for recordings and the viewer."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

import msgspec

MOST_MARKS = 200  # on one tick
LONGEST_TEXT = 80
_LONGEST_COLOUR = 24
_FARTHEST = 10**7

_Coordinate = Annotated[int, msgspec.Meta(ge=-_FARTHEST, le=_FARTHEST)]
_Place = tuple[_Coordinate, _Coordinate, _Coordinate]


class Mark(msgspec.Struct, array_like=True, frozen=True):
    kind: Literal["line", "point", "text"]
    places: Annotated[tuple[_Place, ...], msgspec.Meta(min_length=1, max_length=2)]
    colour: Annotated[str, msgspec.Meta(max_length=_LONGEST_COLOUR)]
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)] = ""


class Marks(msgspec.Struct):
    """All that was drawn on one tick, as a recording holds it."""

    shown: Annotated[list[Mark], msgspec.Meta(max_length=MOST_MARKS)] = []
    left_out: int = 0

    @classmethod
    def from_note(cls, note: object) -> "Marks":
        """Reads a recording's note. One that is damaged draws nothing."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert(note, cls)
        return cls()


class Drawing:
    """Draws on the viewer's map for one tick. Places are (x, y, z), and a colour is as in CSS: "red" or "#ff8800".

    It never raises, and so changes no play. A mark past the 200th, or with no true place, is left out, and the viewer
    says how many were. Text is cut to 80 characters. Unless the bot is recorded or watched, it does nothing.
    """

    def __init__(self, marks: Marks | None = None) -> None:
        self._marks = marks

    def line(self, start: Sequence[float], end: Sequence[float], colour: str = "white") -> None:
        """Draws a line between two places."""
        self._add("line", (start, end), colour)

    def point(self, place: Sequence[float], colour: str = "white") -> None:
        """Draws a dot at a place."""
        self._add("point", (place,), colour)

    def text(self, place: Sequence[float], text: object, colour: str = "white") -> None:
        """Writes text, or any value as `str` gives it, at a place."""
        self._add("text", (place,), colour, text)

    def _add(self, kind: str, places: Sequence[Sequence[float]], colour: str, text: object = "") -> None:
        if (marks := self._marks) is None:
            return
        if len(marks.shown) < MOST_MARKS:
            with suppress(Exception):
                rounded = [[round(float(value)) for value in place] for place in places]
                fields = kind, rounded, _plain(colour, _LONGEST_COLOUR), _plain(text, LONGEST_TEXT)
                marks.shown.append(msgspec.convert(fields, Mark))
                return
        marks.left_out += 1


UNSEEN = Drawing()
"""The drawing of a tick that nobody records or watches."""


def _plain(value: object, longest: int) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(value)[:longest])
