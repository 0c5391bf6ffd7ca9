"""This module conducts the handshake of any port, from the server's greeting to the end of its export, with no I/O."""

from dataclasses import dataclass, field
from typing import Literal

from gamebots_client import commands, ports
from gamebots_client import messages as m
from gamebots_client.errors import LimitError, PasswordError, RefusedError, ServerFullError
from gamebots_client.wire import Command, Message

MAX_HANDSHAKE_LINES = 400_000  # a map of 5,000 points needs about 100,000
MAX_HANDSHAKE_BYTES = 32 << 20  # a map of 5,000 points needs about 10 MB

_ARENA = "MemBotArena"

ServerKind = Literal["arena", "game"]
"""A server is either MemBot's `arena` or the real `game`."""


@dataclass
class Export:
    """An `Export` is the description of the match and the map that a server sends during the handshake.

    A list is empty if the server is set to leave it out.

    Attributes:
        game: The game type, the map's name and the limits of the match.
        mutators: The add-ons that change the rules of the game.
        item_classes: The properties of each class of item on the map, and of the starting weapons.
        nav_points: The nodes of the navigation graph.
        links: The one-way links of the navigation graph, each paired with the id of the point that it leaves.
        movers: The lifts and doors.
        items: Every pickup of the map, whether or not it is there at the moment.
        players: The players who were already in the match.
        observer: On the observer port, the `id` of the first `Self` message. That port lists no mutators, so this is
            how the arena is recognised there.
    """

    game: m.GameInfo = field(default_factory=m.GameInfo)
    mutators: list[m.Mutator] = field(default_factory=list)
    item_classes: list[m.ItemClass] = field(default_factory=list)
    nav_points: list[m.NavPoint] = field(default_factory=list)
    links: list[tuple[str, m.NavLink]] = field(default_factory=list)
    movers: list[m.Mover] = field(default_factory=list)
    items: list[m.Item] = field(default_factory=list)
    players: list[m.Player] = field(default_factory=list)
    observer: str = ""

    @property
    def synthetic(self) -> bool:
        """This is true if the server says that it is MemBot's arena, and not the real game."""
        return _ARENA in self.observer or any(mutator.name == _ARENA for mutator in self.mutators)

    @property
    def server(self) -> ServerKind:
        """This is the kind of server that sent the export: `arena` or `game`."""
        return "arena" if self.synthetic else "game"


def check_password(password: str | None) -> None:
    """Check that the protocol can carry a password.

    Args:
        password: The password, or None if there is none.

    Raises:
        PasswordError: The password has a brace, or a character that is not printable ASCII.
    """
    if password and not (password.isascii() and password.isprintable() and {"{", "}"}.isdisjoint(password)):
        raise PasswordError("GameBots2004 cannot carry this password; use printable ASCII without braces")


class Handshake:
    """A `Handshake` answers a server's greeting and collects its export. It does no I/O.

    Pass each message to `receive` and send the commands that it returns, until `done` is true.

    Args:
        password: The server's password, if it has one.
        port: The kind of port that is expected, from `gamebots_client.ports`.

    Attributes:
        export: What the server has described so far.
        done: Whether the export has ended.
        stage: Words for an error message that say how far the handshake has come.
    """

    def __init__(self, password: str | None = None, port: ports.Port = ports.BOT) -> None:
        check_password(password)
        self.export = Export()
        self.done = False
        self.stage = "before its greeting"
        self._password = password
        self._port = port
        self._lines = self._bytes = 0
        self._link_source: str | None = None

    def receive(self, message: Message | None, size: int = 0) -> list[Command]:
        """Take the server's next message, and return the commands to send in reply.

        Args:
            message: The message, or None for a line that could not be decoded.
            size: The length of the line in bytes, which counts towards the limit on a handshake's size.

        Raises:
            PasswordError: The server needs a password that was not given, or has rejected the one given.
            RefusedError: The greeting is that of another kind of port.
            ServerFullError: The server has no room for another player.
            LimitError: The handshake has over 400,000 lines or 32 MiB.
        """
        self._lines += 1
        self._bytes += size
        if self._lines > MAX_HANDSHAKE_LINES or self._bytes > MAX_HANDSHAKE_BYTES:
            raise LimitError(
                f"the server's handshake has over {MAX_HANDSHAKE_LINES:,} lines or {MAX_HANDSHAKE_BYTES >> 20} MiB"
            )
        match message:
            case Message() if type(message) in ports.BY_GREETING:
                self._check_greeting(message)
                self.stage = "after its greeting"
                return [commands.Ready()]
            case m.PasswordNeeded():
                if not self._password:
                    raise PasswordError("the server needs a password, and none was given")
                self.stage = "while checking the password"
                return [commands.Password(self._password)]
            case m.PasswordRejected():
                raise PasswordError("the server rejected the password")
            case m.HandshakeStart():
                self.stage = "in the middle of describing the map"
            case m.HandshakeEnd():
                self.done = True
            case Message():
                self._collect(message)
        return []

    def _check_greeting(self, greeting: Message) -> None:
        found, wanted = ports.BY_GREETING[type(greeting)], self._port
        if found is not wanted:
            raise RefusedError(
                f"this is the server's {found.name} port; its {wanted.name} port is usually {wanted.usual}"
            )
        if isinstance(greeting, m.HelloBot) and greeting.server_full:
            raise ServerFullError("the server is full; remove a player or raise its MaxPlayers")

    def _collect(self, message: Message) -> None:
        export = self.export
        match message:
            case m.NavLink() if self._link_source:
                export.links.append((self._link_source, message))
            case m.NavPoint():
                export.nav_points.append(message)
                self._link_source = message.id
            case m.LinksEnd():
                self._link_source = None  # so that the links of a broken NAV do not go to the point before it
            case m.GameInfo():
                export.game = message
            case m.Mutator():
                export.mutators.append(message)
            case m.ItemClass():
                export.item_classes.append(message)
            case m.Mover():
                export.movers.append(message)
            case m.Item():
                export.items.append(message)
            case m.Player():
                export.players.append(message)
