"""This module finds out which places can see each other. The server exports no walls, so it is asked to cast rays."""

import math
from collections.abc import Iterator
from heapq import nsmallest

from msgspec import field

from bot.navigation import Navigator
from gamebots_client import Command, Rot, Vec, encode
from gamebots_client import messages as m
from mapdata.body import EYE_HEIGHT
from mapdata.graph import Kind

RAY_ID = "MBS"
# The server obeys commands in order, and is believed to read 1,000 bytes a tick. More rays would delay MOVE and SHOOT.
MOST_UNANSWERED_BYTES = 800
SPARE_RAYS_A_TICK = 8  # for lines near the bot that nobody has asked about yet
MOST_LINES = 200_000  # the most that are remembered for one map; then the table is emptied
_CELL = 50  # locations in one cube of this size share their answers
_ANSWER_SECONDS = 2.0  # a ray is given up after this long, since one cast as the bot dies gets no answer
_MOST_WAITING = 240
_COVER_POINTS = 48  # the number of nearest points that are tried as cover
_SURVEYED_POINTS = 64
_NOT_FOR_STANDING = (Kind.LIFT_CENTRE, Kind.JUMP_PAD, Kind.TELEPORTER)

_Cell = tuple[int, int, int]
Line = tuple[_Cell, _Cell]


class _Ray(Command, tag="FTRACE", frozen=True):
    """A `_Ray` is an FTRACE command with whole numbers, which take fewer bytes."""

    end: Rot = field(name="To")
    id: str
    start: Rot = field(name="From")


class Sight:
    """`Sight` says whether two places can see each other. A bot finds it in `tick.sight`.

    It answers at once from the rays that the server has cast so far, and has the body request those that it lacks. An
    answer may therefore be None at first, so ask again on the next tick. No rays are cast until something is asked.

    Args:
        navigator: The navigator, which supplies the navigation points.
        clear: Whether each line tested so far is clear. New answers are added to it, so it can outlast the connection.
    """

    def __init__(self, navigator: Navigator, clear: dict[Line, bool]) -> None:
        self._navigator = navigator
        self._clear = clear  # it outlasts the connection
        # the lines that were asked about, and whose rays are not yet cast
        self.waiting: dict[Line, tuple[Rot, Rot]] = {}
        self.in_use = False  # the bot itself has asked something, so spare rays are worth casting
        self._unanswered: dict[Line, tuple[float, int]] = {}  # when each ray was cast, and its size in bytes
        self._surveyed: set[str] = set()
        self._survey: Iterator[tuple[Vec, Vec]] = iter(())

    def sees(self, a: Vec, b: Vec) -> bool | None:
        """Return whether players at the locations `a` and `b` could see each other, or None if nothing is known yet.

        The ray between the two takes a tick to come back. Until then, the answer is that for the nearest navigation
        points.
        """
        self.in_use = True
        exact = self.line_is_clear(a, b)
        if exact is not None:
            return exact
        near_a, near_b = self.point_near(a), self.point_near(b)
        return None if near_a == near_b else self.line_is_clear(near_a, near_b)

    def cover(self, threat: Vec) -> Vec | None:
        """Return the nearest navigation point that is known to be hidden from an enemy, and that the bot reaches first.

        Args:
            threat: The enemy's location.

        Returns:
            The point's location, or None if no such point is known yet.
        """
        self.in_use = True
        navigator, viewpoint = self._navigator, self.point_near(threat)
        ours, theirs = navigator.distances(), navigator.distances(threat)
        for name in nsmallest(_COVER_POINTS, ours, key=ours.__getitem__):
            point = navigator.graph.points[name]
            if ours[name] < theirs.get(name, math.inf) and point.kind not in _NOT_FOR_STANDING:
                hidden = self.line_is_clear(viewpoint, point.location) is False
                if hidden and not self.line_is_clear(threat, point.location):
                    return point.location
        return None

    def line_is_clear(self, a: Vec, b: Vec) -> bool | None:
        """Return whether the line between eyes at `a` and `b` is clear. If unknown, request its ray and return None."""
        ends = _eye(a), _eye(b)
        line = _line(*ends)
        clear = self._clear.get(line)
        if clear is None and len(self.waiting) < _MOST_WAITING:
            self.waiting[line] = ends
        return clear

    def point_near(self, location: Vec) -> Vec:
        """Return the location of the navigation point at which paths from `location` start, or `location` if none."""
        name = self._navigator.start_point(location)
        return self._navigator.graph.points[name].location if name else location

    def notice(self, answer: m.FastTraceResult) -> None:
        """Store the server's `answer` to a ray. Working memory calls this."""
        if len(self._clear) >= MOST_LINES:
            self._clear.clear()
        line = _line(answer.start, answer.end)
        self._clear[line] = not answer.result
        self._unanswered.pop(line, None)

    def rays(self, now: float) -> list[Command]:
        """Return the ray commands for the tick at game time `now`. The player calls this.

        The requested lines come first, in the order in which they were asked about, and then a few lines around the
        bot.
        """
        self._unanswered = {line: ray for line, ray in self._unanswered.items() if 0 <= now - ray[0] < _ANSWER_SECONDS}
        room = MOST_UNANSWERED_BYTES - sum(size for _, size in self._unanswered.values())
        if self.in_use:
            self._ask_ahead()
        rays: list[Command] = []
        while self.waiting:
            line, (start, end) = next(iter(self.waiting.items()))
            if line not in self._unanswered and line not in self._clear:
                ray = _Ray(end, RAY_ID, start)
                size = len(encode(ray)) + len("\r\n")
                if (room := room - size) < 0:
                    break
                self._unanswered[line] = now, size
                rays.append(ray)
            del self.waiting[line]
        return rays

    def _ask_ahead(self) -> None:
        """Request the lines from each point that the bot passes to the points around it, before anybody needs them."""
        points, distances = self._navigator.graph.points, self._navigator.distances()
        while len(self.waiting) < SPARE_RAYS_A_TICK:
            if ends := next(self._survey, None):
                self.line_is_clear(*ends)
                continue
            here = next(iter(distances), None)
            if here is None or here in self._surveyed:
                return
            self._surveyed.add(here)
            around = nsmallest(_SURVEYED_POINTS, distances, key=distances.__getitem__)[1:]
            self._survey = iter([(points[here].location, points[name].location) for name in around])


def _eye(location: Vec) -> Rot:
    """Return the place of a player's eyes, in whole units so that the server's answer repeats it exactly."""
    x, y, z = location
    return round(x), round(y), round(z + EYE_HEIGHT)


def _line(a: Vec, b: Vec) -> Line:
    start = int(a[0] // _CELL), int(a[1] // _CELL), int(a[2] // _CELL)
    end = int(b[0] // _CELL), int(b[1] // _CELL), int(b[2] // _CELL)
    return (start, end) if start < end else (end, start)
