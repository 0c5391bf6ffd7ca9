"""What happened in a recorded match."""

import os
from collections import defaultdict
from dataclasses import dataclass, field

from bot import Bot, Event, Tick
from gamebots_client import Export, ServerKind
from gamebots_client.recordings.reader import Recording
from mapdata.level import TEAMS
from membot.replay.playback import Playback


@dataclass
class GunUse:
    seconds: float = 0.0  # of fire at an enemy in sight
    damage: int = 0


@dataclass
class Summary:
    """`kills` and `deaths` are the bot's own. In a duel an opponent's suicide is a kill, as in a comparison."""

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
    team: str | None = None  # in a team game
    won: int = 0  # trials, by the bot's side
    lost: int = 0


def summarise_recording(path: str | os.PathLike[str], learner: Bot | None = None) -> Summary:
    """Reads a recording or a raw capture to its end. A `learner` learns from each event, and decides nothing."""
    recording = Recording(path)
    named = recording.header.get("bot")
    summary = Summary(str(path), named if isinstance(named, str) else None)
    behaviours: dict[str, float] = defaultdict(float)
    guns: dict[str, GunUse] = defaultdict(GunUse)
    maps: dict[str, None] = {}

    def count(event: Event) -> None:
        summary.damage_dealt += event.dealt
        summary.damage_taken += event.taken + event.absorbed
        summary.items_picked_up += len(event.picked_up)
        if event.behaviour is not None:
            behaviours[event.behaviour.label] += event.seconds
        if event.gun and (event.firing or event.gun_damage):
            use = guns[event.gun.label]
            use.seconds += event.seconds * event.firing
            use.damage += event.gun_damage

    playback = Playback(learner)
    observer = playback.observer
    observer.listeners.append(count)
    for entry in recording:
        seen = playback.take(entry)
        if type(seen) is Tick and seen.batch.me:
            summary.name = seen.batch.me.name
            summary.team = TEAMS[seen.team.number] if seen.team else summary.team
            summary.late_ticks += playback.late
        elif type(seen) is Export:
            summary.connections += 1
            maps[seen.game.level] = None
    observer.flush()
    summary.server = playback.server
    summary.maps = [name for name in maps if name]
    summary.game_seconds = round(playback.seconds, 2)
    summary.ticks, summary.kills, summary.deaths = observer.ticks, observer.kills, observer.deaths
    summary.won, summary.lost = observer.outcomes.count(1), observer.outcomes.count(-1)
    summary.behaviour_seconds = {
        label: round(seconds, 2) for label, seconds in sorted(behaviours.items(), key=lambda pair: -pair[1])
    }
    summary.guns = {
        label: GunUse(round(use.seconds, 2), use.damage)
        for label, use in sorted(guns.items(), key=lambda pair: -pair[1].damage)
    }
    summary.skipped_lines = observer.session.decoder.skipped_lines + recording.garbled_lines
    summary.cut_short = recording.cut_short
    return summary
