"""The sources that make no Bot, and bring a player of their own: a program, or a person."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, NoReturn

if TYPE_CHECKING:
    from membot.matches.guest import Guest


class GuestSource(ABC):
    """A source whose player is outside this process. It takes no keys, and its arena keeps to the clock."""

    noun: ClassVar[str]
    """What messages call it, such as `A program`."""

    @abstractmethod
    def check(self) -> None:
        """Raises UsageError if it could not play. Such a mistake is the user's, and no forfeit."""

    @abstractmethod
    def player(self, name: str, team: int | None, hang_seconds: float) -> "Guest":
        """Starts its player for one match."""

    @abstractmethod
    def factory(self) -> NoReturn:
        """Raises a UsageError that says where it can play, since the caller needs a Bot."""
