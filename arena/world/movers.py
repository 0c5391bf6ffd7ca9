"""Lifts and doors in motion."""

from mapdata.graph import Vector
from mapdata.level import Mover


class MoverState:
    """Once set off, a mover goes to its far end, waits there, and comes back."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self.progress = 0.0  # 0 at rest, 1 at the far end
        self._heading = 0  # +1 going out, -1 coming back
        self._wait = 0.0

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

    def set_off(self) -> None:
        """A lift starts only from rest. A door also turns back, and stays open for as long as it is set off."""
        if self.progress == 0 or not self.mover.is_lift:
            self._heading = 1 if self.progress < 1 else 0
            self._wait = self.mover.open_time

    def turn_back(self) -> None:
        self._heading = -1

    def advance(self, seconds: float) -> None:
        if self._heading:
            self.progress = min(1.0, max(0.0, self.progress + self._heading * seconds / self.mover.move_time))
            if self.progress in (0.0, 1.0):
                self._heading = 0
        elif self.progress:
            self._wait -= seconds
            if self._wait <= 0:
                self._heading = -1
