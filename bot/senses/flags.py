"""This module tracks the two flags. The server always reports their states, but their locations only when in sight."""

import math
from typing import Literal, NamedTuple

from gamebots_client import Batch, Vec
from gamebots_client import messages as m

FlagState = Literal["home", "held", "dropped"]
_STATES: dict[str, FlagState] = {"home": "home", "held": "held", "dropped": "dropped"}
_SEARCHED = 100.0  # a flag that is not seen from within this distance of its last known location has moved


class Flag(NamedTuple):
    """A `Flag` is what the bot knows about one team's flag.

    Attributes:
        team: The team that owns the flag, 0 for red or 1 for blue.
        base: The location of its base. If the server did not announce it, it is None until the flag is seen at home.
        state: `"home"`, `"held"` or `"dropped"`.
        location: Where the flag was last known to be, or None if it is known to have left that place.
        time: The game time at which it was at `location`, in seconds.
        holder: The id of the player who carries it, or None if no carrier has been seen since it was taken.
    """

    team: int
    base: Vec | None
    state: FlagState = "home"
    location: Vec | None = None
    time: float = -math.inf
    holder: str | None = None


class Flags(NamedTuple):
    """`Flags` holds both flags of a game of capture the flag.

    Attributes:
        ours: The flag of the bot's team.
        theirs: The flag of the other team.
        carrying: Whether the bot itself carries the other team's flag.
    """

    ours: Flag
    theirs: Flag
    carrying: bool


class FlagTracker:
    """A `FlagTracker` follows both flags through one connection."""

    def __init__(self, game: m.GameInfo) -> None:
        self._flags = [Flag(0, game.red_base_location), Flag(1, game.blue_base_location)]
        self._told = False

    def observe(self, batch: Batch, me: m.Self) -> Flags | None:
        """Update the flags from a batch and return them, or return None in a game without flags."""
        for line in batch.flags:
            if line.team in (0, 1) and (state := _STATES.get(line.state.lower())):
                self._flags[line.team] = _updated(self._flags[line.team], line, state, me.location, batch.time)
                self._told = True
        if not self._told:
            return None
        theirs = self._flags[1 - me.team]
        return Flags(self._flags[me.team], theirs, theirs.holder == me.bot_id)

    def note_report(self, team: int, location: Vec, now: float) -> None:
        """Record the location of a team's flag as a team-mate reports it."""
        self._flags[team] = self._flags[team]._replace(location=location, time=now)

    def lose_holder(self, player_id: str) -> None:
        """Record that a player has died and so carries no flag. Another may take it before the next batch."""
        self._flags = [flag._replace(holder=None) if flag.holder == player_id else flag for flag in self._flags]


def _updated(flag: Flag, line: m.Flag, state: FlagState, here: Vec, now: float) -> Flag:
    if state == "home":
        base = flag.base or line.location
        return Flag(flag.team, base, state, base, now)
    if line.location:
        return Flag(flag.team, flag.base, state, line.location, now, line.holder or None if state == "held" else None)
    searched = flag.location is not None and math.dist(flag.location, here) < _SEARCHED
    holder = flag.holder if state == flag.state else None
    return Flag(flag.team, flag.base, state, None if searched else flag.location, flag.time, holder)
