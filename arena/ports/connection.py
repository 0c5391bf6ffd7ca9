"""What all ports have in common: the password, the export and a few queries. No I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from arena.ports import export
from arena.ports.command import Command
from arena.world.match import Match
from gamebots_client import Message, encode
from gamebots_client import messages as m


class Connection(ABC):
    def __init__(self, match: Match) -> None:
        self.match = match
        self.out: list[str] = []
        self.closed = False  # what is left in `out` is still to be sent
        self.authorised = match.rules.password is None
        self.description: list[Message] = []  # an earlier export, which answers GETNAVS and GETINVS in a fair match

    def receive(self, line: str) -> None:
        """Act on one command. One that is unknown, or comes at the wrong time, gets no answer."""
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
        """The lines that have gathered since the last call."""
        lines = self.out.copy()
        self.out.clear()
        return lines

    def send(self, message: Message) -> None:
        self.out.append(encode(message))

    def send_all(self, messages: Iterable[Message]) -> None:
        self.out += map(encode, messages)

    def step(self) -> None:  # noqa: B027 (a bot's batches are written for all players together)
        """Sends what is due after a step of the arena."""

    def change_map(self, name: str) -> None:
        """Says that the server is about to load another map."""
        if self.authorised:
            self.send_all([m.MapChange(name), m.Finished()])

    def close(self) -> None:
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
        """One block of `description`. Unlike a new one, it does not tell what others have taken or dropped since."""
        earlier = self.description
        return earlier and earlier[earlier.index(first) : earlier.index(last) + 1]

    @abstractmethod
    def _export(self) -> None: ...
