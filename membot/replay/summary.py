"""This module counts what happened in a recording."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass, field

from bot import Bot, Event, Tick
from bot.observer import Observation
from gamebots_client import Export, Message, ServerKind
from gamebots_client.recordings.reader import Recording
from mapdata.games import Game
from mapdata.level import TEAMS
from membot.matches.claims import claim
from membot.replay.files import File
from membot.replay.observed import InferringPlayback
from membot.replay.style import Style, StyleMeter


@dataclass
class GunUse:
    """A `GunUse` says how much one gun, which is a weapon in one fire mode, was used.

    Attributes:
        seconds: The game seconds for which it was fired at an enemy in sight.
        damage: The damage that it dealt, in health points.
    """

    seconds: float = 0.0
    damage: int = 0


@dataclass
class MatchSummary:
    """A `MatchSummary` counts one match of a recording, which lasts from one connection to the next.

    Attributes:
        map: The map's name.
        game: One of `deathmatch`, `team-deathmatch` and `capture-the-flag`.
        team: The player's team, `red` or `blue`, or None outside a team game.
        kills: The player's own kills.
        deaths: The player's own deaths.
        won: The trials that the player's side won.
        lost: The trials that the player's side lost.
    """

    map: str = ""
    game: Game = "deathmatch"
    team: str | None = None
    kills: int = 0
    deaths: int = 0
    won: int = 0
    lost: int = 0


@dataclass
class Summary:
    """A `Summary` counts what happened in a whole recording. `membot replay --json` prints its fields.

    Attributes:
        file: The recording's path.
        bot: The bot that the header names, or None if it names none.
        name: The player's name on the scoreboard.
        server: `arena` or `game`, or None if the file does not show which kind of server it was.
        maps: The names of the maps, in the order in which they first came.
        connections: The number of connections on which the server described its map.
        game_seconds: The game time that the recording covers.
        ticks: The number of ticks.
        late_ticks: How many of those the bot did not act on, because a newer one was waiting.
        kills: The player's own kills. In a duel the opponent's suicide counts as one, as it does in a comparison.
        deaths: The player's own deaths.
        damage_dealt: The damage that the player did to enemies, in health points.
        damage_taken: The damage that it took, including what its armour absorbed.
        items_picked_up: The number of items that it took.
        behaviour_seconds: The game seconds spent in each behaviour, longest first.
        guns: The use of each gun, with the one that dealt most damage first.
        skipped_lines: The number of lines that were broken or of an unknown kind.
        cut_short: Whether the file ends early, as it does if its writer was killed.
        team: `red` or `blue` if the player was on that team in every match, and otherwise None.
        won: The trials that the player's side won.
        lost: The trials that the player's side lost.
        matches: The summary of each match in which the player took part.
        observed: Whether the recording comes from the observer port, so that `behaviour_seconds` are inferred.
        unreported_hit_seconds: The game seconds in which an observed person faced one of the game's own bots. The
            server does not report a person's hits on those.
        style: How the player moved and shot.
    """

    file: str
    bot: str | None = None
    name: str = ""
    server: ServerKind | None = None
    maps: list[str] = field(default_factory=list)
    connections: int = 0
    game_seconds: float = 0.0
    ticks: int = 0
    late_ticks: int = 0
    kills: int = 0
    deaths: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0
    items_picked_up: int = 0
    behaviour_seconds: dict[str, float] = field(default_factory=dict)
    guns: dict[str, GunUse] = field(default_factory=dict)
    skipped_lines: int = 0
    cut_short: bool = False
    team: str | None = None
    won: int = 0
    lost: int = 0
    matches: list[MatchSummary] = field(default_factory=list)
    observed: bool = False
    unreported_hit_seconds: float = 0.0
    style: Style = field(default_factory=Style)


class Summariser(InferringPlayback):
    """A `Summariser` is a playback that keeps count. After the recording's last entry, `finish` gives the summary."""

    def __init__(self, path: File | Recording, learner: Bot | None = None) -> None:
        super().__init__(path if isinstance(path, Recording) else Recording(path), learner)
        named = self.recording.header.get("bot")
        self._summary = Summary(
            str(path.path if isinstance(path, Recording) else path), named if isinstance(named, str) else None
        )
        self._behaviours: dict[str, float] = defaultdict(float)
        self._guns: dict[str, GunUse] = defaultdict(GunUse)
        self._maps: dict[str, None] = {}
        self._match: MatchSummary | None = None  # the one under way, from its first tick
        self._earlier = (0, 0, 0)  # the kills, deaths and trials before it
        self._meter = StyleMeter()
        self.observer.listeners.append(self._count)

    def receive(self, line: str, late: bool) -> Observation:
        """Take one of the server's lines, and pass any message in it on to the style meter."""
        seen = super().receive(line, late)
        if isinstance(seen, Message):
            self._meter.notice(seen, self.observer.working_memory.enemies)
        return seen

    def read_all(self) -> Summary:
        """Take all of the recording's entries, and return the summary."""
        for entry in self.recording:
            self.take(entry)
        return self.finish()

    def finish(self) -> Summary:
        """End the last event and match, and return the summary."""
        summary, observer = self._summary, self.observer
        observer.flush()
        self._end_match()
        teams = {match.team for match in summary.matches}
        summary.team = teams.pop() if len(teams) == 1 else None
        summary.server, summary.observed, summary.style = self.server, self.observed, self._meter.style
        summary.unreported_hit_seconds = round(summary.unreported_hit_seconds, 2)
        summary.maps = [name for name in self._maps if name]
        summary.game_seconds = round(self.seconds, 2)
        summary.ticks, summary.kills, summary.deaths = observer.ticks, observer.kills, observer.deaths
        summary.won, summary.lost = observer.outcomes.count(1), observer.outcomes.count(-1)
        summary.behaviour_seconds = {
            label: round(seconds, 2) for label, seconds in sorted(self._behaviours.items(), key=lambda pair: -pair[1])
        }
        summary.guns = {
            label: GunUse(round(use.seconds, 2), use.damage)
            for label, use in sorted(self._guns.items(), key=lambda pair: -pair[1].damage)
        }
        summary.skipped_lines = observer.session.decoder.skipped_lines + self.recording.garbled_lines
        summary.cut_short = self.recording.cut_short
        return summary

    def _take_tick(self, tick: Tick) -> None:
        super()._take_tick(tick)
        self._meter.observe(tick, self.observer.hits_are_reported(tick))
        if tick.batch.me:
            summary = self._summary
            summary.name = tick.batch.me.name
            summary.late_ticks += self.late
        match = self._match = self._match or MatchSummary(tick.map)
        if tick.team:
            match.team = TEAMS[tick.team.number]
            match.game = "capture-the-flag" if self.observer.working_memory.side.for_flags else "team-deathmatch"

    def _end_match(self) -> None:
        observer, (kills, deaths, trials) = self.observer, self._earlier
        self._earlier = observer.kills, observer.deaths, len(observer.outcomes)
        match, self._match = self._match, None
        if match:
            match.kills, match.deaths = observer.kills - kills, observer.deaths - deaths
            match.won, match.lost = observer.outcomes[trials:].count(1), observer.outcomes[trials:].count(-1)
            self._summary.matches.append(match)

    def _take_export(self, export: Export) -> None:
        super()._take_export(export)
        self._end_match()
        self._meter.interrupt()
        self._summary.connections += 1
        self._maps[export.game.level] = None

    def _count(self, event: Event) -> None:
        summary = self._summary
        summary.damage_dealt += event.dealt
        summary.damage_taken += event.taken + event.absorbed
        summary.items_picked_up += len(event.picked_up)
        if event.before.enemy and not self.observer.hits_are_reported(event.before):
            summary.unreported_hit_seconds += event.seconds
        if event.behaviour is not None:
            self._behaviours[event.behaviour.label] += event.seconds
        if event.gun and (event.firing or event.gun_damage):
            use = self._guns[event.gun.label]
            use.seconds += event.seconds * event.firing
            use.damage += event.gun_damage


def summarise_recording(path: File | Recording, learner: Bot | None = None) -> Summary:
    """Read a recording to its end, and count what happened in it.

    Args:
        path: A recording, or a raw capture of a server's lines, as a path or a `Recording`.
        learner: A bot that is to learn from each event along the way. It decides nothing.

    Returns:
        The score, damage, behaviours, guns and style of the recorded player.

    Raises:
        RecordingError: The file cannot be read as a recording.
    """
    with claim(learner) if learner else nullcontext():
        return Summariser(path, learner).read_all()
