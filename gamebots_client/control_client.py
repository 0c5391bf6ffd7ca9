"""This module has the client for the control port, from which a program watches the players and manages the server."""

import time
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from gamebots_client import control, ports
from gamebots_client import messages as m
from gamebots_client.codec import Decoder, encode
from gamebots_client.errors import ProtocolError, RefusedError
from gamebots_client.handshake import Handshake
from gamebots_client.link import POLL_SECONDS, Idle, do_nothing
from gamebots_client.session import MAX_BATCH_LINES
from gamebots_client.watchdog import SILENCE_SECONDS
from gamebots_client.watched_link import WatchedLink
from gamebots_client.wire import Command, Message

Reply = TypeVar("Reply", bound=Message)


class ControlClient:
    """A `ControlClient` watches every player of a server, and can add bots, restart the match or change the map.

    Making one connects and completes the handshake. The server then reports its state ten times a second, so call
    `poll` often to keep up. Use the client in a `with` statement, so that it is closed at the end.

    Args:
        host: The server's host name or IP address.
        port: The number of the server's control port.
        password: The server's password, if it has one.
        timeout: The real seconds for which a method waits for the server's answer before it raises `ProtocolError`.
        idle: A function that is called about ten times a second during a wait. It may raise to end the wait.

    Attributes:
        export: The server's description of the match and the map.
        time: The game's clock at the latest report, in game seconds.
        players: Every player in the latest complete report, by id.
        scores: Every player's score in the latest complete report, by id.
        finished: Whether the server has sent `Finished`, which on this port means that the map is changing.

    Raises:
        ProtocolError: The server cannot be reached, or stops answering.
        RefusedError: The address or the password is wrong, or the port is of another kind.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 3001,
        password: str | None = None,
        *,
        timeout: float = SILENCE_SECONDS,
        idle: Idle = do_nothing,
    ) -> None:
        self._handshake = Handshake(password, ports.CONTROL)
        self.export = self._handshake.export
        self.time = 0.0
        self.players: dict[str, m.Player] = {}
        self.scores: dict[str, m.Score] = {}
        self.finished = False
        self._report: list[m.Player | m.Score] | None = None
        self._timeout, self._idle = timeout, idle
        self._decoder = Decoder()
        self._link = WatchedLink(host, port, timeout, idle)
        try:
            while not self._handshake.done:
                self.poll(POLL_SECONDS)
                idle()
        except BaseException:
            self.close()
            raise

    def send(self, *orders: Command) -> None:
        """Send `orders`, which are commands from `gamebots_client.control`, without waiting for an answer."""
        self._link.send(map(encode, orders))

    def poll(self, timeout: float = 0.0) -> list[Message]:
        """Bring `time`, `players` and `scores` up to date, and return every message that has arrived.

        Args:
            timeout: The real seconds for which to wait if nothing has arrived yet.
        """
        handshake = self._handshake
        stage = "on its control port" + ("" if handshake.done else f", {handshake.stage}")
        arrived = []
        for line in self._link.receive(timeout, joined=handshake.done, stage=stage):
            message = self._decoder.decode(line)
            if not handshake.done:
                self.send(*handshake.receive(message, len(line)))
                if handshake.done:
                    self.players = {player.id: player for player in self.export.players}
            elif message is not None:
                self._follow(message)
                arrived.append(message)
        return arrived

    def _follow(self, message: Message) -> None:
        report = self._report
        match message:
            case m.Alive():
                self.time = message.time
            case m.BatchStart():
                self.time, self._report = message.time, []
            case m.Player() | m.Score() if report is not None and len(report) < MAX_BATCH_LINES:
                report.append(message)
            case m.BatchEnd() if report is not None:
                self.players = {each.id: each for each in report if isinstance(each, m.Player)}
                self.scores = {each.id: each for each in report if isinstance(each, m.Score)}
                self._report = None
            case m.Finished():
                self.finished = True

    def refresh(self) -> None:
        """Wait for the server's next complete report, so that `players` and `scores` are current."""
        self.poll()
        self._await(m.BatchEnd, "its report of the players")

    def maps(self) -> list[str]:
        """Return the names of the maps that the server can load, any of which `change_map` takes."""
        self.send(control.GetMaps())
        names, arriving = [], self._arrivals("its list of maps")
        while not isinstance(message := next(arriving), m.MapsEnd):
            if isinstance(message, m.MapName):
                names.append(message.name)
        return names

    def find_map(self, name: str) -> str:
        """Return the server's own spelling of a map's name, which is the only spelling that it acts on.

        Args:
            name: The map's name, in any letter case, with or without `.ut2`.

        Raises:
            RefusedError: The server has no such map.
        """
        maps = self.maps()
        for spelling in maps:
            if spelling.lower() == name.lower().removesuffix(".ut2"):
                return spelling
        raise RefusedError(f"the server has no map named {name}; it has {', '.join(map(ascii, maps))}")

    def change_map(self, name: str) -> None:
        """Make the server load another map, which ends every connection, this one included.

        The server's ports stay closed until the map has loaded.

        Args:
            name: The map's name, in any letter case, with or without `.ut2`.

        Raises:
            RefusedError: The server has no such map.
        """
        self.send(control.ChangeMap(self.find_map(name)))
        self._await(m.MapChange, "the change of map")

    def restart(self) -> None:
        """Restart the match, and wait until that is done.

        Every player respawns, and the scores, the items and the match clock are reset. The real server also saves its
        settings to its ini file.
        """
        self.send(control.ConfigureGame(restart=True))
        self._await(m.GameRestart, "the restart", lambda notice: bool(notice.finished))

    def add_bot(self, name: str | None = None, skill: float | None = None, team: int | None = None) -> m.Joined:
        """Add one of the game's own bots, and wait until it has joined.

        Args:
            name: The bot's name, which the server may alter.
            skill: The bot's skill, above 0 and up to 7. The default is the server's own difficulty.
            team: The team to join in a team game: 0 for red, which is the default, or 1 for blue.

        Returns:
            The message that gives the bot's id and name. Since the name may have changed, the next player who joins is
            taken to be the bot.
        """
        self.poll()
        self.send(control.AddBot(name=name, skill=skill, team=team))
        return self._await(m.Joined, "the new bot")

    def kick(self, player_id: str) -> None:
        """Remove a bot from the match, and wait until it has left.

        Args:
            player_id: The bot's player id. The server does not remove people.
        """
        self.send(control.Kick(player_id))
        self._await(m.Left, f"the removal of {player_id}", lambda left: left.id == player_id)

    def _await(self, kind: type[Reply], what: str, fits: Callable[[Reply], bool] = lambda _: True) -> Reply:
        return next(message for message in self._arrivals(what) if isinstance(message, kind) and fits(message))

    def _arrivals(self, what: str) -> Iterator[Message]:
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            yield from self.poll(POLL_SECONDS)
            self._idle()
        raise ProtocolError(f"the server's control port did not announce {what} within {self._timeout:g} s")

    def fileno(self) -> int:
        """Return the socket's file descriptor, so that `select` can wait on this client."""
        return self._link.fileno()

    def close(self) -> None:
        """Leave the server and close the connection."""
        self._link.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
