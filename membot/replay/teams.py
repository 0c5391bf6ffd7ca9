"""This module reads ahead in a team deathmatch, to tell who won a trial when the victim's team was not yet known."""

from bisect import bisect_right
from collections import defaultdict
from copy import copy
from functools import cached_property

from bot import Bot, Tick
from bot.observer import Observation
from bot.senses.team import TEAM_NUMBERS
from gamebots_client import Decoder
from gamebots_client import messages as m
from gamebots_client.recordings.reader import RECEIVED, Recording
from membot.replay.playback import Playback


class TeamPlayback(Playback):
    """A `TeamPlayback` also adds the deaths of players who have not yet been seen to its observer's `outcomes`."""

    def __init__(self, recording: Recording, learner: Bot | None = None) -> None:
        super().__init__(learner)
        self.recording = recording
        self.restarting = False  # deaths do not count while the server restarts the match

    def receive(self, line: str, late: bool) -> Observation:
        """Take one of the server's lines, and end a trial at a death that the observer could not put to a team."""
        observer, trials = self.observer, len(self.observer.outcomes)
        seen = super().receive(line, late)
        if type(seen) is Tick:
            self.restarting = False
        elif type(seen) is m.GameRestart:
            self.restarting = bool(seen.started)
        elif type(seen) is m.Killed and len(observer.outcomes) == trials and not self.restarting:
            side = observer.working_memory.side
            if side.team and not side.for_flags and (team := self._team_of(seen.id)) is not None:
                observer.outcomes.append(-1 if team == side.team.number else 1)
                observer.causes.append(seen.damage_type or "")
        return seen

    def _team_of(self, player: str) -> int | None:
        index = bisect_right(self._rosters, self.recording.line_number, key=lambda roster: roster.first_line)
        return self._rosters[index - 1].team_of(player)

    @cached_property
    def _rosters(self) -> list["_Roster"]:
        """Return a roster for each connection, since a later one may have the same ids on other teams."""
        recording, decoder, rosters = copy(self.recording), Decoder(), [_Roster(0)]
        for kind, line in recording:
            if kind == RECEIVED and line.startswith("HELLO"):
                rosters.append(_Roster(recording.line_number))
            elif kind == RECEIVED and line.startswith(("PLR ", "SLF ", "KIL ")):
                rosters[-1].take(decoder.decode(line))
        return rosters


class _Roster:
    """A `_Roster` works out the teams of one connection's players, from sightings and from who killed whom."""

    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self._seen: dict[str, int] = {}
        self._enemies: dict[str, list[str]] = defaultdict(list)  # those whom each has killed, or been killed by

    def take(self, message: object) -> None:
        if isinstance(message, m.Killed) and message.killer and message.killer != message.id:
            for one, other in (message.id, message.killer), (message.killer, message.id):
                if other not in self._enemies[one]:
                    self._enemies[one].append(other)
        elif isinstance(message, m.Player | m.Self) and message.team in TEAM_NUMBERS:
            self._seen.setdefault(message.bot_id if isinstance(message, m.Self) else message.id, message.team)

    def team_of(self, player: str) -> int | None:
        """Return the team that a player was seen on, or else infer it by the shortest chain of kills to one who was."""
        chain, met = [(player, 0)], {player}
        for each, flips in chain:
            if each in self._seen:
                return self._seen[each] ^ flips
            new = [other for other in self._enemies[each] if other not in met]
            met.update(new)
            chain += [(other, 1 - flips) for other in new]
        return None
