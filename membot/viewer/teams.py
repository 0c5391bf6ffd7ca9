"""This module follows the teams' scores and the flags, as far as the server has told the bot."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from gamebots_client import Batch
from gamebots_client import messages as m
from mapdata.level import TEAMS
from membot.viewer.scene import Place, place

_TEAM_DEATHMATCH = "BotTeamGame"


class Flag(NamedTuple):
    """A `Flag` is one team's flag. Its `state` is "home", "held" or "dropped", and `holder` is a name or empty."""

    team: str
    state: str
    place: Place | None  # None while it is out of sight
    holder: str


def team_name(number: int) -> str:
    """Return "red" or "blue" for a team's number, or an empty text for no team."""
    return TEAMS[number] if number in (0, 1) else ""


class TeamState:
    """A `TeamState` holds the scores and the flags during one connection to a game of this `gametype`."""

    def __init__(self, gametype: str = "") -> None:
        self._deaths_score = gametype == _TEAM_DEATHMATCH
        self.scores: dict[str, int] = {}
        self.flags: list[Flag] = []

    def follow(self, batch: Batch, name_of: Callable[[str], str]) -> list[tuple[str, str]]:
        """Take a batch, and return a line for each flag that has changed state and each capture, with the team
        concerned.

        The server has no message for these events, so they are found by comparing batches.
        """
        scores, flags = self.scores, self.flags
        self.scores = scores | {team: line.score for line in batch.team_scores if (team := team_name(line.team))}
        self.flags = [_flag(line, name_of) for line in batch.flags if team_name(line.team)]
        return list(self._news(scores, {flag.team: flag.state for flag in flags})) if self.flags else []

    def count_death(self, own_team: int, victim_side: int, killer_side: int, *, by_other: bool) -> None:
        """Score a death in a team deathmatch as the server does, which reports the scores only in every fifth batch.

        A side is +1 for the bot's team, -1 for the other, and 0 if unknown. Killing an enemy earns a team a point, and
        any other death costs the victim's team one. A player of unknown side is taken for the other player's enemy.
        """
        if by_other and victim_side != killer_side:
            side, points = killer_side or -victim_side, 1
        else:
            side, points = victim_side, -1
        team = team_name(own_team if side > 0 else 1 - own_team)
        if self._deaths_score and side and team in self.scores:
            self.scores = self.scores | {team: self.scores[team] + points}

    def _news(self, scores: dict[str, int], states: dict[str, str]) -> Iterator[tuple[str, str]]:
        for team, state, _, holder in self.flags:
            if states.get(team, state) != state:
                change = {"held": "taken", "home": "back at its base"}.get(state, state)
                yield team, f"{team.title()} flag {change}" + (f" by {holder}" if holder else "")
        for team, score in self.scores.items():
            if score > scores.get(team, score):
                yield team, f"{team.title()} has captured the flag"


def _flag(line: m.Flag, name_of: Callable[[str], str]) -> Flag:
    seen_at = place(line.location) if line.location else None
    return Flag(team_name(line.team), line.state.lower(), seen_at, name_of(line.holder) if line.holder else "")
