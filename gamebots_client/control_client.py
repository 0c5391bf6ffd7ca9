"""A client for the control port, which watches the players and runs the server."""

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
    """Connects and shakes hands. The server then streams its state ten times a second: call `poll` to keep up.

    The methods that wait raise ProtocolError if no answer comes in `timeout` seconds, and call `idle` meanwhile.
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
        self.time = 0.0  # the game's clock
        self.players: dict[str, m.Player] = {}  # by id, as of the latest whole report
        self.scores: dict[str, m.Score] = {}
        self.finished = False  # FIN has come: the map is changing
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
        """Sends commands from `gamebots_client.control`, with no wait."""
        self._link.send(map(encode, orders))

    def poll(self, timeout: float = 0.0) -> list[Message]:
        """Brings `time`, `players` and `scores` up to date, and returns every message that has arrived."""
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
        """Waits for the next whole report of players and scores."""
        self.poll()
        self._await(m.BatchEnd, "its report of the players")

    def maps(self) -> list[str]:
        """The names that `change_map` takes."""
        self.send(control.GetMaps())
        names, arriving = [], self._arrivals("its list of maps")
        while not isinstance(message := next(arriving), m.MapsEnd):
            if isinstance(message, m.MapName):
                names.append(message.name)
        return names

    def find_map(self, name: str) -> str:
        """The server's own spelling of a map's name, which is the only one that it acts on."""
        maps = self.maps()
        for spelling in maps:
            if spelling.lower() == name.lower().removesuffix(".ut2"):
                return spelling
        raise RefusedError(f"the server has no map named {name}; it has {', '.join(map(ascii, maps))}")

    def change_map(self, name: str) -> None:
        """Ends every connection, this one too. The ports stay closed until the map has loaded."""
        self.send(control.ChangeMap(self.find_map(name)))
        self._await(m.MapChange, "the change of map")

    def restart(self) -> None:
        """Respawns everyone, and resets scores, items and the match clock. The server saves its ini file too."""
        self.send(control.ConfigureGame(restart=True))
        self._await(m.GameRestart, "the restart", lambda notice: bool(notice.finished))

    def add_bot(self, name: str | None = None, skill: float | None = None, team: int | None = None) -> m.Joined:
        """Adds one of the game's own bots. The server may alter the name, so the next to join is taken for it.

        In a team game, `team` is 0 for red, which is the server's default, or 1 for blue.
        """
        self.poll()
        self.send(control.AddBot(name=name, skill=skill, team=team))
        return self._await(m.Joined, "the new bot")

    def kick(self, player_id: str) -> None:
        """Removes a bot. The server does not remove humans."""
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
        return self._link.fileno()

    def close(self) -> None:
        self._link.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
