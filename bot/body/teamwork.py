"""This module has what every body does for its team: report what it sees, and hold fire while a mate is in the way."""

import math

from bot.senses.reports import FLAGS, SENDER, Report
from bot.senses.team import Team
from bot.tick import Tick
from gamebots_client import Command, Vec, commands
from mapdata.body import RADIUS

_REPORT_SECONDS = 1.0
_MOST_ENEMIES = 4  # in one report
_CLEARANCE = 2 * RADIUS


class Reporter:
    """A `Reporter` tells the team what the bot sees, by team chat.

    People on the team see every report. So after one greeting, it reports only if a team-mate can read reports.
    """

    def __init__(self) -> None:
        self._greeted: set[str] | None = None
        self._spoke_at = -math.inf

    def report(self, tick: Tick, team: Team) -> list[Command]:
        """Return the chat command with this tick's report, or an empty list if none is due."""
        if 0 <= tick.time - self._spoke_at < _REPORT_SECONDS:
            return []
        readers, news = {mate.id for mate in team.mates if mate.reports}, _sightings(tick)
        if self._greeted is not None and readers <= self._greeted and not (readers and news):
            return []
        self._greeted, self._spoke_at = readers, tick.time
        return [commands.Say(Report(team.number, {SENDER: tick.location, **news}).to_text(), team_index=team.number)]


def _sightings(tick: Tick) -> dict[str, Vec]:
    places = {enemy.id: enemy.location for enemy in tick.enemies[:_MOST_ENEMIES]}
    for flag in tick.batch.flags:
        if flag.location and flag.state.lower() != "home" and flag.team in (0, 1):
            places[FLAGS[flag.team]] = flag.location
    return places


def mate_in_the_way(tick: Tick, team: Team, target: Vec) -> bool:
    """Return whether a team-mate in sight stands on or beside the line from the bot to `target`."""
    length = math.dist(tick.location, target)
    for mate in team.mates:
        if mate.in_sight and mate.location and length:
            to_mate, beyond = math.dist(tick.location, mate.location), math.dist(mate.location, target)
            along = (length**2 + to_mate**2 - beyond**2) / (2 * length)
            if 0 < along < length and to_mate**2 - along**2 < _CLEARANCE**2:
                return True
    return False
