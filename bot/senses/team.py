"""This module tracks the bot's team: its members, what they report, and the scores."""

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
    """A `Mate` is what the bot knows about one team-mate.

    Attributes:
        id: The server's id for the player.
        location: Where it was last seen or reported itself to be, or None if there is no news from its present life.
        time: The game time at which it was at `location`, in seconds.
        in_sight: Whether the bot sees it now.
        reports: Whether it shares its sightings by team chat, and so can read the bot's reports too.
    """

    id: str
    location: Vec | None = None
    time: float = -math.inf
    in_sight: bool = False
    reports: bool = False


class Team(NamedTuple):
    """A `Team` describes the bot's own team in a team game.

    Attributes:
        number: 0 for red, or 1 for blue.
        mates: The other members. One who joins after the bot is listed once it has been seen or has sent a report.
        score: The team's score. It is None until the server has sent it, which it does in one batch out of five.
        their_score: The other team's score, or None until the server has sent it.
        index: The bot's position among itself and `mates` in order of joining, counted from 0. It is right from the
            second tick, when the mates have greeted each other.
    """

    number: int
    mates: tuple[Mate, ...]
    score: int | None
    their_score: int | None
    index: int = 0  # type: ignore[assignment]  # it hides the method `tuple.index`


class TeamTracker:
    """A `TeamTracker` follows the bot's team through one connection. It is given batches only in a team game."""

    def __init__(self, game: m.GameInfo, enemies: Enemies) -> None:
        self.playing = game.max_teams is not None  # whether this is a team game; without NFO, the first batch shows it
        self.team: Team | None = None
        self.flags: Flags | None = None
        self.captures: list[int] = []  # those in the latest batch: +1 for the bot's team, and -1 for the other
        self._enemies = enemies
        self._flags = FlagTracker(game)
        self._has_bases = game.red_base_location is not None
        self._scores: dict[int, int] = {}
        self._places: dict[str, tuple[Vec, float]] = {}
        self._reporters: set[str] = set()
        self._reports: dict[str, Report] = {}  # since the last batch, by sender

    @property
    def for_flags(self) -> bool:
        """Return whether the game is capture the flag."""
        return self._has_bases or self.flags is not None

    def hear(self, chat: m.TeamChat) -> None:
        """Keep a chat message until the next batch, if it is a report of sightings."""
        self._enemies.join(chat.id)
        if self._enemies.knows(chat.id) and (report := Report.from_text(chat.text)):
            self._reports[chat.id] = report

    def forget_life(self, player_id: str) -> None:
        """Forget the location, flag and reports of a player who has died or left. It may be the bot itself."""
        self._places.pop(player_id, None)
        self._flags.lose_holder(player_id)
        self._reports.pop(player_id, None)
        for report in self._reports.values():
            report.places.pop(player_id, None)

    def observe(self, batch: Batch, me: m.Self) -> None:
        """Update the team from a batch and the reports since the last. Call it after `Enemies.observe`."""
        now, self.playing = batch.time, True
        for sender, report in self._reports.items():
            if report.team == me.team and self._enemies.accept_as_mate(sender):
                self._apply_report(sender, report, me.location, now)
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

    def _apply_report(self, sender: str, report: Report, here: Vec, now: float) -> None:
        self._reporters.add(sender)
        for name, place in report.places.items():
            if name == SENDER:
                self._places[sender] = place, now
            elif name in FLAGS:
                self._flags.note_report(FLAGS.index(name), place, now)
            else:
                self._enemies.note_report(name, place, here, now)

    def _score(self, batch: Batch, ours: int) -> None:
        """Detect captures from rises in the scores, since no message reports them.

        The first score that is seen gives none, because its captures may be from before the bot joined.
        """
        self.captures = []
        for line in batch.team_scores:
            if line.team in TEAM_NUMBERS:
                rise = line.score - self._scores.get(line.team, line.score)
                self._scores[line.team] = line.score
                if self.flags and 0 < rise <= _MOST_CAPTURES:
                    self.captures += [1 if line.team == ours else -1] * rise


def _join_order(player_id: str) -> tuple[int, str]:
    """Return a key that sorts ids in order of joining. The server numbers the players of each class as they join."""
    return len(player_id), player_id
