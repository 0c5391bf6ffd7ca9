"""This module defines the source of a guest: a program or a person, who plays without a `Bot` object."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, NoReturn

if TYPE_CHECKING:
    from membot.matches.guest import Guest


class GuestSource(ABC):
    """A `GuestSource` supplies a player from outside this process. It takes no keys, and plays in real time.

    Attributes:
        noun: What messages call it, such as `A program`.
    """

    noun: ClassVar[str]

    @abstractmethod
    def check(self) -> None:
        """Raise `UsageError` if the guest could not play. That is the user's mistake, and not a forfeit."""

    @abstractmethod
    def player(self, name: str, team: int | None, hang_seconds: float) -> "Guest":
        """Start the guest's player for one match."""

    @abstractmethod
    def factory(self) -> NoReturn:
        """Raise a `UsageError` that says where a guest can play, since the caller needs a `Bot`."""
