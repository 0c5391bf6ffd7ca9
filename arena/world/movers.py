"""This module moves lifts and doors."""

from mapdata.graph import Vector
from mapdata.level import Mover


class MoverState:
    """A `MoverState` is the position and motion of one lift or door.

    Once it is triggered, a mover goes to its far end, waits there, and comes back. A lift then waits again.
    """

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self.progress = 0.0  # 0 at rest, 1 at the far end
        self._heading = 0  # +1 going out, -1 coming back
        self._wait = 0.0  # the seconds left to wait at the end that it has reached
        self._callers: list[object] = []

    @property
    def top(self) -> float:
        """This is the present height of the mover's top."""
        return self.mover.location[2] + self.progress * self.mover.travel

    @property
    def location(self) -> Vector:
        """This is the present middle of the mover's top."""
        return self.mover.location[0], self.mover.location[1], self.top

    @property
    def velocity(self) -> Vector:
        """This is the mover's velocity, in uu per game second."""
        return 0.0, 0.0, self._heading * self.mover.travel / self.mover.move_time

    @property
    def moving(self) -> bool:
        """This is true while the mover is on its way out or back."""
        return self._heading != 0

    @property
    def idle(self) -> bool:
        """This is true while the mover is at rest and its wait is over."""
        return not (self._heading or self.progress or self._wait > 0)

    def open(self) -> None:
        """Trigger a door. It turns back if it is shutting, and stays open for as long as it is triggered."""
        self._heading, self._wait = int(self.progress < 1), self.mover.open_time

    def call(self, callers: list[object]) -> None:
        """Tell a lift which bodies are on it or at its triggers. Only a newcomer cuts its wait at rest short."""
        resting = not (self._heading or self.progress)
        if callers and resting and (self._wait <= 0 or any(body not in self._callers for body in callers)):
            self._heading = 1
        self._callers = callers

    def sink(self) -> None:
        """Send a lift downwards, whichever way it was going."""
        self._heading = -1 if self.mover.travel > 0 else 1

    def advance(self, seconds: float) -> None:
        """Move or wait for this many game seconds."""
        if self._heading:
            self.progress = min(1.0, max(0.0, self.progress + self._heading * seconds / self.mover.move_time))
            if self.progress in (0.0, 1.0):
                self._heading = 0
                self._wait = self.mover.open_time if self.progress or self.mover.is_lift else 0.0
        else:
            self._wait -= seconds
            if self._wait <= 0 and self.progress:
                self._heading = -1
