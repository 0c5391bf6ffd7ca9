"""The arena in lockstep: it advances only when told to, and the same seed and commands give the same lines."""

from collections.abc import Callable, Mapping
from math import isfinite

from arena.equipment.figures import WorldFigures
from arena.equipment.weapons import WEAPONS
from arena.games import GAME_TYPES
from arena.play.step import step
from arena.ports import batches
from arena.ports.bot_port import BotConnection, BuiltIn
from arena.ports.observer_port import ObserverConnection
from arena.rules import Rules
from arena.world.match import Match
from mapdata.level import Level

Peer = Callable[[list[str]], list[str]]
"""A client in this process. After every step it is given the server's lines, and returns its commands."""


class ArenaError(ValueError):
    """A setting that the arena cannot use."""


class Arena:
    def __init__(self, level: Level, seed: int = 0, rules: Rules = Rules()) -> None:  # noqa: B008 (it is frozen)
        if rules.game not in GAME_TYPES:
            raise ArenaError(f"there is no game {rules.game!r}; choose from {', '.join(GAME_TYPES)}")
        self.match = Match(level, seed, rules, GAME_TYPES[rules.game])
        self._scaling: dict[str, float] = {}
        self._connections: list[BotConnection] = []
        self._peers: list[tuple[BotConnection, Peer]] = []
        self._answers: list[tuple[BotConnection, list[str]]] = []
        self._observers: list[tuple[ObserverConnection, Peer]] = []

    @property
    def time(self) -> float:
        """In game seconds."""
        return self.match.time

    @property
    def connections(self) -> list[BotConnection]:
        """The open ones."""
        self._connections = [connection for connection in self._connections if not connection.closed]
        return self._connections

    def connect(self, built_in: BuiltIn | None = None) -> BotConnection:
        """A connection to drive by hand, with `receive` and `take`."""
        full = len(self.connections) >= self.match.rules.max_players
        connection = BotConnection(self.match, full=full, built_in=built_in)
        self._connections.append(connection)
        return connection

    def attach(self, peer: Peer, built_in: BuiltIn | None = None) -> BotConnection:
        connection = self.connect(built_in)
        self._peers.append((connection, peer))
        return connection

    def observe(self, peer: Peer) -> ObserverConnection:
        """Connects a peer to the observer port, and sees it through its handshake. Closing the connection ends that."""
        connection = ObserverConnection(self.match)
        _converse(connection, peer)
        self._observers.append((connection, peer))
        return connection

    def scale_damage(self, factors: Mapping[str, float]) -> None:
        """Multiply the damage of these weapons from now on. All others return to the world's damage."""
        for key, factor in factors.items():
            if key not in WEAPONS:
                raise ArenaError(f"there is no weapon {key!r}; choose from {', '.join(WEAPONS)}")
            if not (isfinite(factor) and factor >= 0):
                raise ArenaError(f"the damage factor of {key} must be 0 or more, not {factor}")
        self._scaling = dict(factors)
        self.set_world(self.match.world)

    def set_world(self, world: WorldFigures) -> None:
        """Play by these figures from now on. An item that is gone still returns when it was due."""
        factors = {key: world.damage.get(key, 1) * self._scaling.get(key, 1) for key in WEAPONS}
        self.match.world = world
        self.match.damage_factors = {key: factor for key, factor in factors.items() if factor != 1}

    def step(self) -> None:
        """Advance 0.05 game seconds, then obey the peers. None learns in this step what another has sent."""
        self.advance()
        self.deliver()

    def advance(self) -> None:
        """The first half of `step`: play 0.05 game seconds, and collect the attached peers' answers."""
        match = self.match
        if not match.pause.everything:
            step(match)
            if not match.over:
                batches.report(match)
        if self._observers:
            self._observers = [(observer, peer) for observer, peer in self._observers if not observer.closed]
            for observer, peer in self._observers:
                observer.step()
                _converse(observer, peer)
        closed = False
        for connection, peer in self._peers:
            closed |= connection.closed
            if commands := peer(connection.take()):
                self._answers.append((connection, commands))
        if closed:
            self._peers = [
                (connection, peer) for connection, peer in self._peers if not connection.closed or connection.out
            ]

    def deliver(self, commands: Mapping[BotConnection, list[str]] | None = None) -> None:
        """The second half of `step`: obey the peers' answers, and `commands` for connections driven by hand.

        The match goes exactly as if those connections were attached peers that had answered so.
        """
        answers, self._answers = self._answers, []
        if commands:
            every = dict(answers) | dict(commands)
            answers = [(connection, lines) for connection in self._connections if (lines := every.get(connection))]
        if len(answers) > 1:
            self.match.rng.shuffle(answers)  # nobody gains from the order of joining
        for connection, lines in answers:
            for line in lines:
                connection.receive(line)


def _converse(connection: ObserverConnection, peer: Peer) -> None:
    """Obeys an observer's commands at once, which is fair because they change nothing in the match."""
    while connection.out:
        for line in peer(connection.take()):
            connection.receive(line)
