"""A lone bot that visits every item of a map, and counts those that it reaches in time."""

import math
import random
from dataclasses import dataclass

from arena import Arena
from bot import Bot, Event, Player, Tick
from gamebots_client import Command, Vec
from mapdata import Level
from mapdata.body import RUN_SPEED

OUT_OF_REACH = {("DM-Chasm", "health_keg")}  # put there on purpose, so not counted
TOUCH_RADIUS, TOUCH_HEIGHT = 25 + 22, 44 + 8  # a body's cylinder and the smallest pickup's


@dataclass
class Tally:
    items: int = 0
    reached: int = 0
    deaths: int = 0
    seconds: float = 0.0  # on the trips that ended in time
    running_seconds: float = 0.0  # what those trips' paths would take at a run


class Tourist(Bot):
    def __init__(self, seed: int, tally: Tally) -> None:
        super().__init__(seed)
        self.tally = tally
        self.stops: list[tuple[Vec, str | None]] | None = None
        self._trip: tuple[float, float] | None = None  # when it began, and its path's time at a run

    def learn(self, event: Event) -> None:
        if event.died:
            self.tally.deaths += 1
            self._trip = None

    def decide(self, tick: Tick) -> list[Command]:
        if self.stops is None:
            self.stops = [(item.location, item.point) for item in tick.items.known.values()]
            random.Random(self.seed).shuffle(self.stops)
        while self.stops:
            goal, point = self.stops[-1]
            began, running = self._trip = self._trip or (
                tick.time,
                tick.navigator.distances().get(point or "", 0.0) / RUN_SPEED,
            )
            here = tick.location
            if math.dist(here[:2], goal[:2]) < TOUCH_RADIUS and abs(here[2] - goal[2]) < TOUCH_HEIGHT:
                self.tally.reached += 1
                self.tally.seconds += tick.time - began
                self.tally.running_seconds += running
            elif tick.time - began < 2 * running + 5:
                return tick.navigator.go_to(goal)
            self.stops.pop()
            self._trip = None
        return []


def tour(level: Level, seed: int, tally: Tally, updates: bool = True) -> None:
    """Without `updates`, the bot is sent no UPD, as on some real servers."""
    tally.items += sum((level.name, item.key) not in OUT_OF_REACH for item in level.items)
    arena, tourist = Arena(level, seed), Tourist(seed, tally)
    player = Player(tourist)
    arena.attach(lambda lines: player.receive([line for line in lines if updates or not line.startswith("UPD")]))
    while tourist.stops != []:
        arena.step()
