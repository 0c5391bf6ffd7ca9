"""This module writes and reads the chat messages in which team-mates tell each other what they see."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gamebots_client import Command, Vec, commands

PREFIX = "[seen] "
SENDER, FLAGS = "me", ("red-flag", "blue-flag")  # any other name in a report is an enemy's id
_START = re.compile(re.escape(PREFIX) + r"team (\d):")
_PLACE = re.compile(r" (\S+) (-?\d{1,7}),(-?\d{1,7}),(-?\d{1,7})")


class Report(NamedTuple):
    """A `Report` lists the locations of its sender, and of the enemies and flags that the sender sees.

    Its text is like `[seen] team 0: me 10,20,44; CTF-X.Bot2 90,0,44; red-flag 90,0,44;`. A server may append to it.
    """

    team: int  # the sender's team, which is stated because anybody may talk to either team
    places: dict[str, Vec]

    def to_text(self) -> str:
        """Return the report as a chat message."""
        places = (f"{name} {x:.0f},{y:.0f},{z:.0f};" for name, (x, y, z) in self.places.items())
        return f"{PREFIX}team {self.team}: {' '.join(places)}"

    @classmethod
    def from_text(cls, text: str) -> "Report | None":
        """Read a report from a chat message, or return None if the message is not a report."""
        read = _read(text)
        return read and cls(read.team, read.places.copy())


@lru_cache(maxsize=16)  # each mate in this process is sent the same text
def _read(text: str) -> Report | None:
    if not (start := _START.match(text)):
        return None
    found = filter(None, map(_PLACE.fullmatch, text[start.end() :].split(";")))
    return Report(int(start[1]), {each[1]: (float(each[2]), float(each[3]), float(each[4])) for each in found})


def addressed(orders: Sequence[Command], team: int) -> list[Command]:
    """Return the commands with any chat that names no audience addressed to `team`. The server would send it to red."""
    return [
        replace(order, team_index=team)
        if type(order) is commands.Say and not (order.id or order.everyone) and order.team_index is None
        else order
        for order in orders
    ]
