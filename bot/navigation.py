"""Moving the body over the exported graph."""

import math
from collections.abc import Mapping

from gamebots_client import Batch, Command, Export, Message, Vec, commands
from gamebots_client import messages as m
from gamebots_client.wire import ORIGIN
from mapdata.graph import Link, NavGraph, Point

Face = str | Vec | None
"""What to look at while moving: a player's id, a place, or the way ahead."""


class Navigator:
    def __init__(self, export: Export) -> None:
        self.graph = NavGraph(
            (Point(point.id, point.location) for point in export.nav_points if point.location),
            (Link(source, link.id, link.flags, link.needed_jump) for source, link in export.links),
        )
        self.location = ORIGIN
        self.failed = False  # the last goal given to `go_to` cannot be reached, or not for now
        self._goal: Vec | None = None
        self._route: list[Vec] = []

    def notice(self, message: Message) -> None:
        """Takes in every event."""
        if isinstance(message, m.Spawned):
            self._goal = None

    def observe(self, batch: Batch, me: m.Self) -> None:
        """Takes in every batch, whether or not the bot acts on it."""
        self.location = me.location

    def distances(self, start: Vec | None = None) -> Mapping[str, float]:
        """The length of the path to each point that can be reached from `start`, or from here."""
        point = self.graph.nearest(start or self.location)
        return self.graph.distances(point.id) if point else {}

    def go_to(self, goal: Vec, face: Face = None) -> list[Command]:
        """This tick's commands for getting to `goal`. Call it every tick."""
        if goal != self._goal:
            start, end = self.graph.nearest(self.location), self.graph.nearest(goal)
            path = self.graph.path(start.id, end.id) if start and end else []
            self._goal, self.failed = goal, path is None
            self._route = [self.graph.points[link.source].location for link in path or ()]
            self._route += [end.location, goal] if end else [goal]
        while len(self._route) > 1 and math.dist(self._route[0], self.location) < 90:
            del self._route[0]
        return [_move(self._route[0], self._route[:2][-1], face)]

    def strafe(self, enemy: Vec, distance: float, clockwise: bool, face: Face) -> list[Command]:
        """This tick's commands for circling `enemy` while closing or opening to `distance`, on safe ground."""
        self._goal = None
        x, y, z = self.location
        gap = math.hypot(enemy[0] - x, enemy[1] - y) or 1
        ahead_x, ahead_y = (enemy[0] - x) / gap, (enemy[1] - y) / gap
        closing, side = max(-300, min(300, gap - distance)), 300 if clockwise else -300
        return [_move((x + ahead_x * closing - ahead_y * side, y + ahead_y * closing + ahead_x * side, z), None, face)]

    def steer(self, update: m.Update) -> list[Command]:
        """Corrections between batches."""
        return []

    def release(self) -> None:
        """Stops steering: the bot is about to drive the body itself, and may or may not call `go_to`."""


def _move(first: Vec, second: Vec | None, face: Face) -> Command:
    if isinstance(face, str):
        return commands.Move(first, second, focus_target=face)
    return commands.Move(first, second, focus_location=face)
