"""What happened in a recorded match."""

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
    seconds: float = 0.0  # of fire at an enemy in sight
    damage: int = 0


@dataclass
class MatchSummary:
    """The part of a recording from one connection to the next."""

    map: str = ""
    game: Game = "deathmatch"
    team: str | None = None  # in a team game
    kills: int = 0
    deaths: int = 0
    won: int = 0  # trials, by the bot's side
    lost: int = 0


@dataclass
class Summary:
    """A whole recording, which may hold several `matches`.

    `kills` and `deaths` are the bot's own. In a duel an opponent's suicide is a kill, as in a comparison.
    """

    file: str
    bot: str | None = None  # as the header names it
    name: str = ""  # on the scoreboard
    server: ServerKind | None = None  # None if the file does not show which
    maps: list[str] = field(default_factory=list)
    connections: int = 0
    game_seconds: float = 0.0
    ticks: int = 0
    late_ticks: int = 0
    kills: int = 0
    deaths: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0  # armour included
    items_picked_up: int = 0
    behaviour_seconds: dict[str, float] = field(default_factory=dict)
    guns: dict[str, GunUse] = field(default_factory=dict)
    skipped_lines: int = 0
    cut_short: bool = False
    team: str | None = None  # if the bot played for this team in every match
    won: int = 0  # trials, by the bot's side
    lost: int = 0
    matches: list[MatchSummary] = field(default_factory=list)  # those in which the bot played
    observed: bool = False  # it comes from the observer port, so `behaviour_seconds` are inferred
    untold_hit_seconds: float = 0.0  # in which a person faced one of the game's own bots, whose damage is not reported
    style: Style = field(default_factory=Style)


class Summariser(InferringPlayback):
    """A playback that keeps count. Once it has taken all of the recording's entries, `finish` gives the summary."""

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
        seen = super().receive(line, late)
        if isinstance(seen, Message):
            self._meter.notice(seen, self.observer.working_memory.enemies)
        return seen

    def read_all(self) -> Summary:
        """Takes all of the recording's entries, and finishes."""
        for entry in self.recording:
            self.take(entry)
        return self.finish()

    def finish(self) -> Summary:
        summary, observer = self._summary, self.observer
        observer.flush()
        self._end_match()
        teams = {match.team for match in summary.matches}
        summary.team = teams.pop() if len(teams) == 1 else None
        summary.server, summary.observed, summary.style = self.server, self.observed, self._meter.style
        summary.untold_hit_seconds = round(summary.untold_hit_seconds, 2)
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
            summary.untold_hit_seconds += event.seconds
        if event.behaviour is not None:
            self._behaviours[event.behaviour.label] += event.seconds
        if event.gun and (event.firing or event.gun_damage):
            use = self._guns[event.gun.label]
            use.seconds += event.seconds * event.firing
            use.damage += event.gun_damage


def summarise_recording(path: File | Recording, learner: Bot | None = None) -> Summary:
    """Reads a recording or a raw capture to its end. A `learner` learns from each event, and decides nothing."""
    with claim(learner) if learner else nullcontext():
        return Summariser(path, learner).read_all()
