"""What a bot's stored episodes say about items and the enemy."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any

import numpy as np

from bot.knowledge import Finding
from memory import EpisodicMemory

ENOUGH = 5  # observations
_REGION = 600
_LISTED = 3
Events = Sequence[dict[str, Any]]


def findings_in(memory: EpisodicMemory) -> list[Finding]:
    """What the stored episodes say, whose events must be those of `bot.Episodes`."""
    episodes = [_telling_events(memory, number) for number in memory.episodes()]
    events = [event for episode in episodes for event in episode]
    meetings = [event for event in events if event["meeting"]]
    return [*_items(events), *_meetings(meetings), *_enemy_guns(events)]


def _telling_events(memory: EpisodicMemory, episode: int) -> list[dict[str, Any]]:
    """The events with a pickup, an enemy that comes into sight (a `meeting`), or enemy fire."""
    table = memory.table(episode)
    item, distance, gun = (table[:, memory.events.fields.index(name)] for name in ("item", "distance", "enemy_gun"))
    meeting = (distance >= 0) & np.r_[False, distance[:-1] < 0]
    new_burst = gun != np.r_[-1, gun[:-1]]
    rows = np.flatnonzero((item >= 0) | (gun >= 0) | meeting)
    return [memory.named(table[k].tolist()) | {"meeting": meeting[k], "new_burst": new_burst[k]} for k in rows]


def _items(events: Events) -> Iterator[Finding]:
    gains = defaultdict(list)
    for event in events:
        if event["item"]:
            gains[event["item"]].append(event["gain"])
    known = {item: each for item, each in gains.items() if len(each) >= ENOUGH}
    if taken := sorted(known, key=lambda item: -len(known[item]))[:_LISTED]:
        text = ", ".join(f"{item} ({len(known[item])})" for item in taken)
        yield Finding("items", f"taken most often: {text}", sum(len(known[item]) for item in taken))
    helpful = [item for item, each in known.items() if median(each) > 0]
    if best := sorted(helpful, key=lambda item: -fmean(known[item]))[:_LISTED]:
        text = ", ".join(f"{item} {fmean(known[item]):.0f}" for item in best)
        yield Finding("items", f"health and armour gained: {text}", sum(len(known[item]) for item in best))


def _meetings(meetings: Events) -> Iterator[Finding]:
    if meetings:
        distance = median(event["distance"] for event in meetings)
        yield Finding("enemy", f"usually comes into sight about {distance:,.0f} units away", len(meetings))
    placed = [event for event in meetings if event["enemy_x"] is not None]
    for level, times in Counter(event["map"] for event in placed).most_common(_LISTED):
        regions = defaultdict(list)
        for event in placed:
            if event["map"] == level:
                place = event["enemy_x"], event["enemy_y"], event["enemy_z"]
                regions[tuple(round(at / _REGION) for at in place)].append(place)
        places = max(regions.values(), key=len)
        where = ", ".join(f"{round(fmean(axis), -2):z.0f}" for axis in zip(*places, strict=True))
        yield Finding("enemy", f"on {level} it appears most near {where} ({len(places) / times:.0%})", len(places))


def _enemy_guns(events: Events) -> Iterator[Finding]:
    seconds: defaultdict[str, float] = defaultdict(float)
    bursts: Counter[str] = Counter()
    for now in events:
        if (gun := now["enemy_gun"]) and now["enemy_firing"] != 0:
            seconds[gun] += now["seconds"]
            bursts[gun] += bool(now["new_burst"])
    known = [gun for gun in seconds if bursts[gun] >= ENOUGH and seconds[gun]]
    if guns := sorted(known, key=lambda gun: -seconds[gun])[:_LISTED]:
        text = ", ".join(f"{gun} {seconds[gun] / sum(seconds.values()):.0%}" for gun in guns)
        yield Finding("enemy", f"fires most: {text}", sum(bursts[gun] for gun in guns))
