"""This module says what a match needs from a player that is outside this process."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from arena import Arena, BotConnection
from bot import Observer
from gamebots_client import Recorder
from gamebots_client.link import Idle
from membot.bots.spec import BotSpec


class Guest(Observer, ABC):
    """A `Guest` stands for a program or a person in a match, and observes its lines as a bot's own `Player` would."""

    idle = False  # a guest may act at any time
    recorder: Recorder | None = None

    @abstractmethod
    def attach(self, arena: Arena, connection: BotConnection, waiting: Idle) -> None:
        """Give the guest its connection, before it joins. While it holds the match up, it must call `waiting` often."""

    @abstractmethod
    def receive(self, lines: Sequence[str]) -> list[str]:
        """Return the guest's commands. This is called just before each step, and again with that step's lines."""

    @abstractmethod
    def close(self) -> None:
        """Release all that the guest holds. This is called as the match ends."""

    def check_joining(self) -> None:
        """Raise `ForfeitError` if the guest has taken too long to join."""

    def header(self, spec: BotSpec, name: str) -> dict[str, object]:
        """Return the header of the guest's recording."""
        return spec.header(self.bot, name)

    @property
    def delay(self) -> float | None:
        """This is the median time from a batch to the guest's answer, in game seconds, or None if it has given none."""
        return None

    @property
    def output(self) -> str:
        """This is the end of what the guest has printed."""
        return ""
