"""The bot's team: its mates, what they report, and the scores."""

import math
from typing import NamedTuple

from bot.senses.enemies import Enemies
from bot.senses.flags import Flags, FlagTracker
from bot.senses.reports import FLAGS, SENDER, Report
from gamebots_client import Batch, Vec
from gamebots_client import messages as m

TEAM_NUMBERS = (0, 1)  # red and blue
_MOST_CAPTURES = 100  # between two reports of the score


class Mate(NamedTuple):
    id: str
    location: Vec | None = None  # where it was last seen, or said that it was; None if not in its present life
    time: float = -math.inf  # when that was
    in_sight: bool = False
    reports: bool = False  # it shares its sightings, and so can read ours


class Team(NamedTuple):
    number: int  # 0 is red and 1 is blue
    mates: tuple[Mate, ...]  # one who joins later is known once it is seen, or reports
    score: int | None  # None until the server has told it, which it does in one batch of five
    their_score: int | None
    index: int = 0  # type: ignore[assignment]  # the bot's place among itself and `mates`, from 0, in order of joining


class TeamTracker:
    """Follows the bot's side through one connection. Outside a team game it is given no batch."""

    def __init__(self, game: m.GameInfo, enemies: Enemies) -> None:
        self.playing = game.max_teams is not None  # with no NFO, the first batch shows it
        self.team: Team | None = None
        self.flags: Flags | None = None
        self.captures: list[int] = []  # those that the latest batch told of: +1 for ours and -1 for theirs
        self._enemies = enemies
        self._flags = FlagTracker(game)
        self._has_bases = game.red_base_location is not None
        self._scores: dict[int, int] = {}
        self._places: dict[str, tuple[Vec, float]] = {}
        self._reporters: set[str] = set()
        self._reports: dict[str, Report] = {}  # since the last batch, by sender

    @property
    def for_flags(self) -> bool:
        """Whether the game is capture the flag."""
        return self._has_bases or self.flags is not None

    def hear(self, chat: m.TeamChat) -> None:
        self._enemies.join(chat.id)
        if self._enemies.knows(chat.id) and (report := Report.from_text(chat.text)):
            self._reports[chat.id] = report

    def bury(self, player_id: str) -> None:
        """For a player who has died or left, the bot included."""
        self._places.pop(player_id, None)
        self._flags.lose_holder(player_id)
        self._reports.pop(player_id, None)
        for report in self._reports.values():
            report.places.pop(player_id, None)

    def observe(self, batch: Batch, me: m.Self) -> None:
        """Call it after the enemies have been given the batch."""
        now, self.playing = batch.time, True
        for sender, report in self._reports.items():
            if report.team == me.team and self._enemies.vouch_for(sender):
                self._believe(sender, report, me.location, now)
        self._reports.clear()
        ids = self._enemies.mates
        seen = {each.id: (each.location, now) for each in batch.players if each.location and each.id in ids}
        self._places |= seen
        self.flags = self._flags.observe(batch, me)
        self._score(batch, me.team)
        mates = []
        for each in ids:
            location, time = self._places.get(each, (None, -math.inf))
            mates.append(Mate(each, location, time, each in seen, each in self._reporters))
        index = sum(_join_order(each) < _join_order(self._enemies.me) for each in ids)
        self.team = Team(me.team, tuple(mates), self._scores.get(me.team), self._scores.get(1 - me.team), index)

    def _believe(self, sender: str, report: Report, here: Vec, now: float) -> None:
        self._reporters.add(sender)
        for name, place in report.places.items():
            if name == SENDER:
                self._places[sender] = place, now
            elif name in FLAGS:
                self._flags.hear_of(FLAGS.index(name), place, now)
            else:
                self._enemies.hear_of(name, place, here, now)

    def _score(self, batch: Batch, ours: int) -> None:
        """No message tells of a capture, but a score rises. The first may be from before the bot joined."""
        self.captures = []
        for line in batch.team_scores:
            if line.team in TEAM_NUMBERS:
                rise = line.score - self._scores.get(line.team, line.score)
                self._scores[line.team] = line.score
                if self.flags and 0 < rise <= _MOST_CAPTURES:
                    self.captures += [1 if line.team == ours else -1] * rise


def _join_order(player_id: str) -> tuple[int, str]:
    """Returns a key by which all players sort their ids alike. The server numbers those of each class as they join."""
    return len(player_id), player_id
