"""What a match needs of a player that is outside this process."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from arena import Arena, BotConnection
from bot import Observer
from gamebots_client import Recorder
from gamebots_client.link import Idle
from membot.bots.spec import BotSpec


class Guest(Observer, ABC):
    """Stands for a program or a person in a match, and follows its lines as a bot's own player would."""

    idle = False  # it may act at any time
    recorder: Recorder | None = None

    @abstractmethod
    def attach(self, arena: Arena, connection: BotConnection, waiting: Idle) -> None:
        """Takes its connection, before it joins. If it holds the match up, it calls `waiting` often."""

    @abstractmethod
    def receive(self, lines: Sequence[str]) -> list[str]:
        """Returns its commands. It is called just before each step, and with that step's lines just after."""

    @abstractmethod
    def close(self) -> None:
        """Releases all that it holds, as the match ends."""

    def check_joining(self) -> None:
        """Raises ForfeitError if it has taken too long to join."""

    def header(self, spec: BotSpec, name: str) -> dict[str, object]:
        """Returns the header of its recording."""
        return spec.header(self.bot, name)

    @property
    def delay(self) -> float | None:
        """The median game seconds from a batch to its answer, or None if it has given none."""
        return None

    @property
    def output(self) -> str:
        """The end of what it has printed."""
        return ""
