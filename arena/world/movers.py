"""Lifts and doors in motion."""

from mapdata.graph import Vector
from mapdata.level import Mover


class MoverState:
    """Once set off, a mover goes to its far end, waits there, and comes back. A lift then waits again."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self.progress = 0.0  # 0 at rest, 1 at the far end
        self._heading = 0  # +1 going out, -1 coming back
        self._wait = 0.0  # at the end that it has reached
        self._callers: list[object] = []

    @property
    def top(self) -> float:
        return self.mover.location[2] + self.progress * self.mover.travel

    @property
    def location(self) -> Vector:
        return self.mover.location[0], self.mover.location[1], self.top

    @property
    def velocity(self) -> Vector:
        return 0.0, 0.0, self._heading * self.mover.travel / self.mover.move_time

    @property
    def moving(self) -> bool:
        return self._heading != 0

    @property
    def idle(self) -> bool:
        """At rest, with its wait over."""
        return not (self._heading or self.progress or self._wait > 0)

    def open(self) -> None:
        """Set a door off. It turns back if it is shutting, and stays open for as long as it is set off."""
        self._heading, self._wait = int(self.progress < 1), self.mover.open_time

    def call(self, callers: list[object]) -> None:
        """Tell a lift which bodies are on it or at its triggers. Only a newcomer cuts its wait at rest short."""
        resting = not (self._heading or self.progress)
        if callers and resting and (self._wait <= 0 or any(body not in self._callers for body in callers)):
            self._heading = 1
        self._callers = callers

    def sink(self) -> None:
        self._heading = -1 if self.mover.travel > 0 else 1

    def advance(self, seconds: float) -> None:
        if self._heading:
            self.progress = min(1.0, max(0.0, self.progress + self._heading * seconds / self.mover.move_time))
            if self.progress in (0.0, 1.0):
                self._heading = 0
                self._wait = self.mover.open_time if self.progress or self.mover.is_lift else 0.0
        else:
            self._wait -= seconds
            if self._wait <= 0 and self.progress:
                self._heading = -1
