"""This module works out where a memory's episodes took place, so that they can be drawn on their maps."""

import random
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from mapdata import BUNDLED, Level, load_map
from membot.maps.floors import floors
from memory import EpisodicMemory

Place = tuple[float, float]
_SHIFT = 0.012  # a route is shifted by up to this share of the map's size
_MOST_MAPS = 12  # only the maps with the most episodes are drawn


class Route(NamedTuple):
    """A `Route` is the path of an episode on one map. Its `outcome` is 1 if it ends in a kill, and -1 in a death."""

    episode: int
    places: list[Place]
    outcome: float


class RoutesOnMap(NamedTuple):
    """`RoutesOnMap` holds a map's routes, its floors with their heights from 0 to 1, and their bounding rectangle."""

    name: str
    routes: list[Route]
    floors: list[tuple[list[Place], float]]
    left: float
    top: float
    width: float
    height: float

    def shift(self, route: Route) -> Place:
        """Return a small offset that is fixed for the route, so that routes through the same places are all visible."""
        rng, reach = random.Random(route.episode), _SHIFT * max(self.width, self.height)
        return rng.uniform(-reach, reach), rng.uniform(-reach, reach)


def routes_in(memory: EpisodicMemory, own: Level | None) -> list[RoutesOnMap]:
    """Return the routes on each map, or an empty list unless the events have the fields `x` and `y`.

    The floors are taken from the level `own`, or else from a bundled map of the same name.
    """
    fields, by_map = memory.events.fields, defaultdict(list)
    if not {"x", "y"} <= set(fields):
        return []
    for episode in memory.episodes():
        events = [dict(zip(fields, event, strict=True)) for event in memory.playback(episode)]
        for number, part in groupby(events, lambda event: event.get("map", 0)):
            here = list(part)
            places = [place for place, _ in groupby((event["x"], event["y"]) for event in here)]
            by_map[number].append(Route(episode, places, here[-1].get("outcome", 0)))
    words = next((field.words for field in memory.fields if field.name == "map"), None)
    names = {number: words.name(number) if words else f"map {number:g}" * ("map" in fields) for number in by_map}
    commonest = sorted(by_map, key=lambda number: -len(by_map[number]))[:_MOST_MAPS]
    return [_on_map(names[number], by_map[number], _level(names[number], own, len(by_map))) for number in commonest]


def _level(name: str, own: Level | None, maps: int) -> Level | None:
    """Return the level to draw for a map's name. A name that comes from a memory file is never opened as a path."""
    if own and (maps == 1 or own.name.lower() == name.lower()):
        return own
    return load_map(name) if name in BUNDLED else None


def _on_map(name: str, routes: list[Route], level: Level | None) -> RoutesOnMap:
    cells = floors(level) if level else []
    heights = [cell.centre[2] for cell in cells]
    lowest, rise = min(heights, default=0), max(heights, default=0) - min(heights, default=0)
    shapes = [([(x, y) for x, y in cell.corners], (cell.centre[2] - lowest) / max(rise, 300)) for cell in cells]
    outlines = [*(route.places for route in routes), *(corners for corners, _ in shapes)]
    xs, ys = zip(*(place for outline in outlines for place in outline), strict=True)
    margin = 0.03 * (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    sides = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    return RoutesOnMap(name, routes, shapes, min(xs) - margin, min(ys) - margin, *sides)
