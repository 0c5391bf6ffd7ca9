"""The two flags. The server always tells their states, but their places only while they are in sight."""

import math
from typing import Literal, NamedTuple

from gamebots_client import Batch, Vec
from gamebots_client import messages as m

FlagState = Literal["home", "held", "dropped"]
_STATES: dict[str, FlagState] = {"home": "home", "held": "held", "dropped": "dropped"}
_SEARCHED = 100.0  # a flag that is not seen from this near its last known place has moved on


class Flag(NamedTuple):
    team: int  # that owns it
    base: Vec | None  # None if the server has not said, until the flag is seen at home
    state: FlagState = "home"
    location: Vec | None = None  # where it was last known to be; None if it has left there
    time: float = -math.inf  # when that was
    holder: str | None = None  # a player's id, if it has been seen since the flag was taken


class Flags(NamedTuple):
    ours: Flag
    theirs: Flag
    carrying: bool  # the bot itself has theirs


class FlagTracker:
    """Follows both flags through one connection."""

    def __init__(self, game: m.GameInfo) -> None:
        self._flags = [Flag(0, game.red_base_location), Flag(1, game.blue_base_location)]
        self._told = False

    def observe(self, batch: Batch, me: m.Self) -> Flags | None:
        """None in a game without flags."""
        for line in batch.flags:
            if line.team in (0, 1) and (state := _STATES.get(line.state.lower())):
                self._flags[line.team] = _updated(self._flags[line.team], line, state, me.location, batch.time)
                self._told = True
        if not self._told:
            return None
        theirs = self._flags[1 - me.team]
        return Flags(self._flags[me.team], theirs, theirs.holder == me.bot_id)

    def hear_of(self, team: int, location: Vec, now: float) -> None:
        """Takes a team-mate's word for where a flag is."""
        self._flags[team] = self._flags[team]._replace(location=location, time=now)

    def lose_holder(self, player_id: str) -> None:
        """For a player who has died. Another may take the flag before the next batch."""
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
