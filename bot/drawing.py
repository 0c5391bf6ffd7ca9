"""This module holds the marks that a bot draws on the map, which are recorded and shown in the viewer."""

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
    """A `Mark` is one line, point or text on the map. A line has two places, and the other kinds have one."""

    kind: Literal["line", "point", "text"]
    places: Annotated[tuple[_Place, ...], msgspec.Meta(min_length=1, max_length=2)]
    colour: Annotated[str, msgspec.Meta(max_length=_LONGEST_COLOUR)]
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)] = ""


class Marks(msgspec.Struct):
    """A `Marks` record holds all that was drawn on one tick, and counts the marks that had to be left out."""

    shown: Annotated[list[Mark], msgspec.Meta(max_length=MOST_MARKS)] = []
    left_out: int = 0

    @classmethod
    def from_note(cls, note: object) -> "Marks":
        """Read the marks from a recording's note. A damaged note gives no marks."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert(note, cls)
        return cls()


class Drawing:
    """A `Drawing` puts marks on the viewer's map for one tick. A bot finds one in `tick.draw`.

    A place is a location `(x, y, z)`, and a colour is written as in CSS, such as `"red"` or `"#ff8800"`.

    Drawing never raises an exception, so it cannot change play. A mark after the 200th, or one whose place is not three
    finite numbers, is left out, and the viewer says how many were. Text is cut to 80 characters. Unless the bot is
    recorded or watched, the methods do nothing.

    Args:
        marks: The record to which marks are added. With None, nothing is drawn.
    """

    def __init__(self, marks: Marks | None = None) -> None:
        self._marks = marks

    def line(self, start: Sequence[float], end: Sequence[float], colour: str = "white") -> None:
        """Draw a line from the place `start` to the place `end`, in `colour`."""
        self._add("line", (start, end), colour)

    def point(self, place: Sequence[float], colour: str = "white") -> None:
        """Draw a dot at `place`, in `colour`."""
        self._add("point", (place,), colour)

    def text(self, place: Sequence[float], text: object, colour: str = "white") -> None:
        """Write `text` at `place`, in `colour`. Any other value is written as `str` gives it."""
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


NO_DRAWING = Drawing()
"""A tick that nobody records or watches has this drawing, which does nothing."""


def _plain(value: object, longest: int) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(value)[:longest])
