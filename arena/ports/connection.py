"""This module has what the connections to all ports share: the password, the export and a few queries."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from arena.ports import export
from arena.ports.command import Command
from arena.world.match import Match
from gamebots_client import Message, encode
from gamebots_client import messages as m


class Connection(ABC):
    """A `Connection` is the arena's side of one connection to any port. It does no I/O.

    Args:
        match: The match that the client is connected to.

    Attributes:
        match: The match that the client is connected to.
        out: The lines that are waiting to be sent to the client.
        closed: Whether the connection has ended. Any lines that are left in `out` are still to be sent.
        authorised: Whether the client has given the password, or needs none.
        description: An earlier export, from which `GETNAVS` and `GETINVS` are answered in a fair match.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self.out: list[str] = []
        self.closed = False
        self.authorised = match.rules.password is None
        self.description: list[Message] = []

    def receive(self, line: str) -> None:
        """Carry out the command in `line`. One that is unknown, or comes at the wrong time, gets no answer."""
        if self.closed:
            return
        command = Command(line)
        if self.authorised:
            self._obey(command)
        elif command.word == "READY":
            self.send(m.PasswordNeeded())
        elif command.word == "PASSWORD":
            self.authorised = command.text("password") == self.match.rules.password
            self.send(m.PasswordAccepted() if self.authorised else m.PasswordRejected())
            if self.authorised:
                self._export()
            else:
                self.close()

    def take(self) -> list[str]:
        """Return the server's lines that have gathered since the last call."""
        lines = self.out.copy()
        self.out.clear()
        return lines

    def send(self, message: Message) -> None:
        """Queue a `message` for the client."""
        self.out.append(encode(message))

    def send_all(self, messages: Iterable[Message]) -> None:
        """Queue several `messages` for the client, in order."""
        self.out += map(encode, messages)

    def step(self) -> None:  # noqa: B027 (a bot's batches are written for all players together)
        """Queue whatever is due to the client after a step of the arena."""

    def change_map(self, name: str) -> None:
        """Tell the client that the server is about to load the map called `name`."""
        if self.authorised:
            self.send_all([m.MapChange(name), m.Finished()])

    def close(self) -> None:
        """Mark the connection as closed, so that it takes no more commands."""
        self.closed = True

    def _obey(self, command: Command) -> None:
        match command.word:
            case "READY":
                self._export()
            case "GETNAVS":
                self.send_all(self._described(m.NavPointsStart(), m.NavPointsEnd()) or export.nav_points(self.match))
            case "GETINVS":
                self.send_all(self._described(m.ItemsStart(), m.ItemsEnd()) or export.items(self.match))
            case "QUIT" | "DISCONNECT":
                self.send(m.Finished())
                self.close()
            case word if word not in ("", "PASSWORD"):
                self.match.ignore(word, "the arena has no such command on this port")

    def _described(self, first: Message, last: Message) -> list[Message]:
        """Return one list of `description`. Unlike a new list, it does not reveal what was taken or dropped since."""
        earlier = self.description
        return earlier and earlier[earlier.index(first) : earlier.index(last) + 1]

    @abstractmethod
    def _export(self) -> None: ...
