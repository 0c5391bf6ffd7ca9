"""This module serves the arena over TCP in real time. One thread serves every socket and never waits for a client."""

import selectors
import socket
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from math import inf
from typing import NamedTuple, Self

from arena.lockstep import Arena, ArenaError, Peer
from arena.ports.bot_port import BotConnection, BuiltIn
from arena.ports.connection import Connection
from arena.ports.control_port import FASTEST, SLOWEST, ControlConnection
from arena.ports.observer_port import ObserverConnection
from arena.rules import GAME_SECONDS_PER_SECOND, STEP
from gamebots_client import check_password, ports
from gamebots_client.framing import to_bytes

MAX_LINE_BYTES = 8192  # of one command
MAX_UNSENT_BYTES = 16 * 2**20  # for one client; the export of a map with 5,000 points is about 4 MiB
MAX_CONTROL_CONNECTIONS = MAX_OBSERVERS = 16
_LONGEST_PASSWORD = 1000
_READ_BYTES = 16_384
_READ_SECONDS = 0.005  # spent on one client's commands before the others get their turn
_LONGEST_WAIT = 0.05
_LONGEST_LAG = 0.25  # the most real seconds that a server which has fallen behind tries to make up
_LINGER_SECONDS = 2.0  # how long a closed connection's last lines may take to send
_NEXT_MAP_AFTER = 34.0  # game seconds from the end of a match


class PortError(ArenaError):
    """A `PortError` means that the server cannot listen on one of its ports."""


class _Service(NamedTuple):
    """A `_Service` says for one port how to make a client's connection, and how many clients it takes."""

    connect: Callable[["Server"], Connection]
    most: float


_SERVICES = {
    ports.BOT: _Service(lambda server: server.arena.connect(), inf),  # the arena itself says when it is full
    ports.CONTROL: _Service(lambda server: ControlConnection(server.arena.match, server), MAX_CONTROL_CONNECTIONS),
    ports.OBSERVER: _Service(lambda server: ObserverConnection(server.arena.match), MAX_OBSERVERS),
}


@dataclass(eq=False)
class _Client:
    socket: socket.socket
    port: ports.Port
    connection: Connection
    unread: bytes = b""
    unsent: bytearray = field(default_factory=bytearray)
    closed_at: float | None = None


class Server:
    """A `Server` plays matches in real time, and lets clients join them over TCP as they would the real game.

    It listens from the moment it is made, and plays from `run` until `stop`. In a `with` block it plays in a thread of
    its own. Leaving the block stops it, and raises any exception that the thread raised.

    Args:
        make_arena: A function that is given the name of a map, and returns a new `Arena` on it.
        maps: The names of the maps, which are played in turn from the first.
        make_bot: A function that is given the name and the skill from the control port's `ADDBOT`, and returns a bot.
            Without it, that command is ignored.
        opponents: The bots in this process that play on every map.
        host: The address to listen on. Any but a loopback address needs a password in the arena's rules.
        port: The number of the bot port. For any of the three ports, 0 asks for a free one.
        control_port: The number of the control port.
        speed: The multiple of the game's normal speed, from 0.1 to 50.
        clock: A function that returns the real time in seconds.
        observer_port: The number of the observer port. With None, that port stays closed.

    Attributes:
        arena: The match that is being played. Each change of map replaces it.
        maps: The names of the maps.
        port: The number on which the bot port listens.
        control_port: The number on which the control port listens.
        observer_port: The number on which the observer port listens, or None if it is closed.

    Raises:
        ArenaError: The speed is out of range, the opponents are too many, a password is needed, or a port cannot be
            opened.
        PasswordError: The protocol cannot carry the password.
    """

    def __init__(
        self,
        make_arena: Callable[[str], Arena],
        maps: Sequence[str],
        make_bot: Callable[[str, float], Peer] | None = None,
        opponents: Sequence[Peer] = (),
        host: str = "127.0.0.1",
        port: int = 3000,
        control_port: int = 3001,
        speed: float = 1.0,
        clock: Callable[[], float] = time.monotonic,
        observer_port: int | None = None,
    ) -> None:
        if not SLOWEST <= speed <= FASTEST:
            raise ArenaError(f"the speed must be from {SLOWEST} to {FASTEST:g}, not {speed}")
        self.maps = maps
        self._make_arena, self._make_bot, self._opponents = make_arena, make_bot, opponents
        self._speed, self._clock = speed, clock
        self._clients: list[_Client] = []
        self._stopping = False
        self._map = maps[0]
        self._next_map: str | None = None
        self.arena: Arena = self._start(make_arena(self._map))
        _check_password(host, self.arena.match.rules.password)
        asked = {ports.BOT: port, ports.CONTROL: control_port, ports.OBSERVER: observer_port}
        with ExitStack() as opened:
            self._listeners = {
                kind: opened.enter_context(_listen(host, number, kind.name))
                for kind, number in asked.items()
                if number is not None
            }
            opened.pop_all()
        numbers: dict[ports.Port, int] = {kind: each.getsockname()[1] for kind, each in self._listeners.items()}
        self.port, self.control_port = numbers[ports.BOT], numbers[ports.CONTROL]
        self.observer_port = numbers.get(ports.OBSERVER)
        self._selector = selectors.DefaultSelector()
        for kind, listener in self._listeners.items():
            self._selector.register(listener, selectors.EVENT_READ, kind)

    def __enter__(self) -> Self:
        thread = ThreadPoolExecutor(1, "arena")
        self._running = thread.submit(self.run)
        thread.shutdown(wait=False)
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._running.result()

    def run(self) -> None:
        """Play and serve the clients until `stop` is called, and then close the ports."""
        next_step = self._clock()
        try:
            while not self._stopping:
                backlog = any(b"\r" in client.unread for client in self._clients)
                self._serve(0.0 if backlog else min(max(next_step - self._clock(), 0.0), _LONGEST_WAIT))
                now = self._clock()
                if now >= next_step:
                    self._step()
                    interval = STEP / (GAME_SECONDS_PER_SECOND * self.arena.match.speed)
                    next_step = max(next_step + interval, now - _LONGEST_LAG)
                for client in list(self._clients):
                    self._write(client)
        finally:
            self.close()

    def stop(self) -> None:
        """Make `run` return. It is safe to call this from another thread or from a signal handler."""
        self._stopping = True

    def close(self) -> None:
        """Disconnect every client and free the ports. `run` does this as it returns."""
        for client in list(self._clients):
            self._drop(client)
        self._selector.close()
        for listener in self._listeners.values():
            listener.close()

    @property
    def bots(self) -> Sequence[BotConnection]:
        """These are the open connections to the bot port, including those of bots in this process."""
        return self.arena.connections

    def change_map(self, name: str) -> None:
        """Tell the clients that the map is changing, and load the map called `name` at the next step."""
        self._next_map = name
        for client in self._clients:
            client.connection.change_map(name)

    def add_bot(self, settings: BuiltIn) -> None:
        """Add a bot from `make_bot` with the name, skill, place and team in `settings`, if the match has room."""
        if self._make_bot and len(self.arena.connections) < self.arena.match.rules.max_players:
            self.arena.attach(self._make_bot(settings.name, settings.skill), settings).authorised = True

    def _start(self, arena: Arena) -> Arena:
        if len(self._opponents) > (most := arena.match.rules.max_players):
            raise ArenaError(f"{len(self._opponents)} opponents are too many; the arena holds {most} bots in all")
        arena.match.speed = self._speed
        for peer in self._opponents:
            self._seat(arena, peer)
        return arena

    def _seat(self, arena: Arena, opponent: Peer) -> BotConnection:
        """Connect one of the opponents to a new map's arena. It needs no password."""
        connection = arena.attach(opponent)
        connection.authorised = True
        return connection

    def _step(self) -> None:
        match = self.arena.match
        if self._next_map is None and match.time >= match.ended_at + _NEXT_MAP_AFTER:
            self._next_map = self.maps[(self.maps.index(self._map) + 1) % len(self.maps)]
        if self._next_map is not None:
            self._map, self._next_map = self._next_map, None
            for client in self._clients:
                client.connection.closed = True  # the match goes too, so nobody is told who left
            self.arena = self._start(self._make_arena(self._map))
            self.arena.match.rules = match.rules  # the rules outlast a map, as the game saves them to its ini file
        self.arena.step()
        for client in self._clients:
            if not client.connection.closed:
                client.connection.step()

    def _serve(self, seconds: float) -> None:
        for key, _ in self._selector.select(seconds):
            if isinstance(key.data, ports.Port):
                self._accept(key.data)
            elif b"\r" not in key.data.unread:
                self._read(key.data)
        for client in list(self._clients):
            if client.unread:
                self._obey(client)

    def _accept(self, port: ports.Port) -> None:
        try:
            accepted, _ = self._listeners[port].accept()
            accepted.setblocking(False)
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except OSError:  # it has hung up already
            return
        service = _SERVICES[port]
        full = sum(client.port is port for client in self._clients) >= service.most
        if self.arena.match.over or self._next_map or full:
            accepted.close()
            return
        client = _Client(accepted, port, service.connect(self))
        self._clients.append(client)
        self._selector.register(accepted, selectors.EVENT_READ, client)

    def _read(self, client: _Client) -> None:
        try:
            data = client.socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            client.unread += data
        else:
            self._drop(client)

    def _obey(self, client: _Client) -> None:
        """Carry out a client's complete commands until its turn is over. Each ends at CR, and an LF after it is
        dropped.
        """
        *lines, partial = client.unread.split(b"\r")
        if max(map(len, [partial, *lines])) > MAX_LINE_BYTES:
            self._drop(client)
            return
        deadline = self._clock() + _READ_SECONDS
        lines.reverse()
        while lines and self._clock() <= deadline:
            client.connection.receive(lines.pop().removeprefix(b"\n").decode("latin-1"))
        client.unread = b"\r".join([*reversed(lines), partial])

    def _write(self, client: _Client) -> None:
        connection = client.connection
        if connection.out:
            client.unsent += to_bytes(connection.take())
        try:
            with suppress(BlockingIOError):
                while client.unsent:
                    del client.unsent[: client.socket.send(client.unsent[: 2**16])]
                    acknowledge_at_once(client.socket)
        except OSError:
            self._drop(client)
            return
        if connection.closed and client.closed_at is None:
            client.closed_at = self._clock()
        lingered = client.closed_at is not None and (
            not client.unsent or self._clock() > client.closed_at + _LINGER_SECONDS
        )
        if lingered or len(client.unsent) > MAX_UNSENT_BYTES:
            self._drop(client)

    def _drop(self, client: _Client) -> None:
        client.connection.close()
        self._clients.remove(client)
        self._selector.unregister(client.socket)
        with suppress(OSError):
            client.socket.recv(2**16)  # closing with input unread would reset the link, and lose our last lines
        client.socket.close()


def acknowledge_at_once(link: socket.socket) -> None:
    """Turn off TCP's delayed acknowledgements, where the system allows it. Sending turns them on again.

    A client without TCP_NODELAY, as in Java by default, holds each command back until the one before is acknowledged.
    """
    if option := getattr(socket, "TCP_QUICKACK", None):
        link.setsockopt(socket.IPPROTO_TCP, option, 1)


def _check_password(host: str, password: str | None) -> None:
    """Require a password unless the host is a loopback address, since the control port can change the match."""
    if password is None:
        if not _is_loopback(host):
            raise ArenaError(f"other machines could take control of an arena on {host!r}; set a password")
    elif not 0 < len(password) <= _LONGEST_PASSWORD:
        raise ArenaError(f"GameBots2004 cannot carry this password; use 1 to {_LONGEST_PASSWORD:,} characters")
    check_password(password)


def _is_loopback(host: str) -> bool:
    try:
        addresses = socket.getaddrinfo(host or None, 0, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise PortError(f"cannot listen on {host!r}: no such host; give an address of this machine") from None
    return all(ip_address(address[0]).is_loopback for *_, address in addresses)


def _listen(host: str, port: int, purpose: str) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise PortError(
            f"cannot open the {purpose} port {host}:{port}: {cause}; stop the program that holds it, or choose another"
        ) from None
    listener.setblocking(False)
    return listener
