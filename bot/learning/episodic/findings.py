"""This module summarises what a bot's stored episodes say about items and the enemy, for `membot memory`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any

import numpy as np

from bot.knowledge import Finding
from memory import EpisodicMemory

ENOUGH = 5  # a finding needs this many observations to be worth showing
_REGION = 600  # places are grouped in cubes of this side, in Unreal units
_LISTED = 3  # a finding names at most this many things
Events = Sequence[dict[str, Any]]


def findings_in(memory: EpisodicMemory) -> list[Finding]:
    """Return the findings about items and the enemy in a memory whose events are those of `bot.Episodes`."""
    episodes = [_relevant_events(memory, number) for number in memory.episodes()]
    events = [event for episode in episodes for event in episode]
    meetings = [event for event in events if event["meeting"]]
    return [*_items(events), *_meetings(meetings), *_enemy_guns(events)]


def _relevant_events(memory: EpisodicMemory, episode: int) -> list[dict[str, Any]]:
    """Return the events of an episode that have a pickup, enemy fire, or an enemy that comes into sight.

    Each gains two fields: `meeting` is true if the enemy came into sight, and `new_burst` if its gun in use changed.
    """
    table = memory.table(episode)
    item, distance, gun = (table[:, memory.events.fields.index(name)] for name in ("item", "distance", "enemy_gun"))
    meeting = (distance >= 0) & np.r_[False, distance[:-1] < 0]
    new_burst = gun != np.r_[-1, gun[:-1]]
    rows = np.flatnonzero((item >= 0) | (gun >= 0) | meeting)
    return [memory.named(table[k].tolist()) | {"meeting": meeting[k], "new_burst": new_burst[k]} for k in rows]


def _items(events: Events) -> Iterator[Finding]:
    """Yield which items the bot took most often, and which gave it the most health and armour."""
    gains = defaultdict(list)
    for event in events:
        if event["item"]:
            gains[event["item"]].append(event["gain"])
    known = {item: each for item, each in gains.items() if len(each) >= ENOUGH}
    if taken := sorted(known, key=lambda item: -len(known[item]))[:_LISTED]:
        text = ", ".join(f"{item} ({len(known[item])})" for item in taken)
        yield Finding("items", f"it took these most often: {text}", sum(len(known[item]) for item in taken))
    helpful = [item for item, each in known.items() if median(each) > 0]
    if best := sorted(helpful, key=lambda item: -fmean(known[item]))[:_LISTED]:
        text = ", ".join(f"{item} {fmean(known[item]):.0f}" for item in best)
        yield Finding(
            "items", f"these gave it the most health or armour: {text}", sum(len(known[item]) for item in best)
        )


def _meetings(meetings: Events) -> Iterator[Finding]:
    """Yield the distance at which the enemy usually appears, and its commonest place on the most played maps."""
    if meetings:
        distance = median(event["distance"] for event in meetings)
        yield Finding("enemy", f"the enemy usually comes into sight about {distance:,.0f} units away", len(meetings))
    placed = [event for event in meetings if event["enemy_x"] is not None]
    for level, times in Counter(event["map"] for event in placed).most_common(_LISTED):
        regions = defaultdict(list)
        for event in placed:
            if event["map"] == level:
                place = event["enemy_x"], event["enemy_y"], event["enemy_z"]
                regions[tuple(round(at / _REGION) for at in place)].append(place)
        places = max(regions.values(), key=len)
        where = ", ".join(f"{round(fmean(axis), -2):z.0f}" for axis in zip(*places, strict=True))
        text = f"on {level} the enemy appears most near {where} ({len(places) / times:.0%})"
        yield Finding("enemy", text, len(places))


def _enemy_guns(events: Events) -> Iterator[Finding]:
    """Yield the guns that the enemy fires most, with their shares of its firing time."""
    seconds: defaultdict[str, float] = defaultdict(float)
    bursts: Counter[str] = Counter()
    for now in events:
        if (gun := now["enemy_gun"]) and now["enemy_firing"] != 0:
            seconds[gun] += now["seconds"]
            bursts[gun] += bool(now["new_burst"])
    known = [gun for gun in seconds if bursts[gun] >= ENOUGH and seconds[gun]]
    if guns := sorted(known, key=lambda gun: -seconds[gun])[:_LISTED]:
        text = ", ".join(f"{gun} {seconds[gun] / sum(seconds.values()):.0%}" for gun in guns)
        yield Finding("enemy", f"the enemy fires these most: {text}", sum(bursts[gun] for gun in guns))
