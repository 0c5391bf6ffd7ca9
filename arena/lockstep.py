"""This module runs the arena in lockstep, which means that game time advances only when the caller asks for a step."""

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
"""A `Peer` is a client in this process. After each step it is given the server's lines, and returns its commands."""


class ArenaError(ValueError):
    """An `ArenaError` means that the arena was given a setting that it cannot use."""


class Arena:
    """An `Arena` is one match that advances only when `step` is called.

    It never waits for a clock, so it runs as fast as its clients answer. The same seed and the same commands always
    give the same lines.

    Args:
        level: The map to play on, as `mapdata.load_map` returns it.
        seed: The seed of all of the match's random choices.
        rules: The game type and the other settings of the match.

    Attributes:
        match: The whole state of the match, including what no player can see.

    Raises:
        ArenaError: The rules name an unknown game type.
        MapError: The game is capture the flag, and the map has no flag bases.
    """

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
        """This is the game's clock, in game seconds since the match began."""
        return self.match.time

    @property
    def connections(self) -> list[BotConnection]:
        """These are the connections to the bot port that are still open."""
        self._connections = [connection for connection in self._connections if not connection.closed]
        return self._connections

    def connect(self, built_in: BuiltIn | None = None) -> BotConnection:
        """Open a connection to the bot port, which the caller drives with its `receive` and `take`.

        If the match is full, the connection is told so and closed at once.

        Args:
            built_in: The name, skill, place and team of a bot that stands in for one of the game's own, which override
                those of its `INIT`. Leave it out for an ordinary bot.
        """
        full = len(self.connections) >= self.match.rules.max_players
        connection = BotConnection(self.match, full=full, built_in=built_in)
        self._connections.append(connection)
        return connection

    def attach(self, peer: Peer, built_in: BuiltIn | None = None) -> BotConnection:
        """Connect a client in this process to the bot port, and return its connection.

        Args:
            peer: A function that is given the server's lines after every step, and returns the lines of its commands.
            built_in: The name, skill, place and team of a bot that stands in for one of the game's own, which override
                those of its `INIT`. Leave it out for an ordinary bot.
        """
        connection = self.connect(built_in)
        self._peers.append((connection, peer))
        return connection

    def observe(self, peer: Peer) -> ObserverConnection:
        """Connect a client in this process to the observer port, and return its connection.

        The handshake is completed at once. Close the connection to stop observing.

        Args:
            peer: A function that is given the server's lines whenever there are any, and returns the lines of its
                commands.
        """
        connection = ObserverConnection(self.match)
        _exchange_lines(connection, peer)
        self._observers.append((connection, peer))
        return connection

    def scale_damage(self, factors: Mapping[str, float]) -> None:
        """Multiply the damage of some weapons from now on, in place of any earlier scaling.

        Args:
            factors: The factor for each weapon's key, such as `{"minigun": 0.5}`. It applies on top of the world's own
                factor. A weapon that is left out returns to the world's damage.

        Raises:
            ArenaError: A key names no weapon, or a factor is negative or not finite.
        """
        for key, factor in factors.items():
            if key not in WEAPONS:
                raise ArenaError(f"there is no weapon {key!r}; choose from {', '.join(WEAPONS)}")
            if not (isfinite(factor) and factor >= 0):
                raise ArenaError(f"the damage factor of {key} must be 0 or more, not {factor}")
        self._scaling = dict(factors)
        self.set_world(self.match.world)

    def set_world(self, world: WorldFigures) -> None:
        """Change the figures of the weapons and items from now on.

        An item that has already been taken still respawns when it was due.

        Args:
            world: The factors by which to multiply the game's own figures.
        """
        factors = {key: world.damage.get(key, 1) * self._scaling.get(key, 1) for key in WEAPONS}
        self.match.world = world
        self.match.damage_factors = {key: factor for key, factor in factors.items() if factor != 1}

    def step(self) -> None:
        """Play 0.05 game seconds, and then carry out the commands with which the attached peers answer.

        Every peer answers before any command is carried out, so none learns in this step what another has sent.
        """
        self.advance()
        self.deliver()

    def advance(self) -> None:
        """Do the first half of `step`: play 0.05 game seconds, and collect the attached peers' answers."""
        match = self.match
        if not match.pause.everything:
            step(match)
            if not match.over:
                batches.report(match)
        if self._observers:
            self._observers = [(observer, peer) for observer, peer in self._observers if not observer.closed]
            for observer, peer in self._observers:
                observer.step()
                _exchange_lines(observer, peer)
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
        """Do the second half of `step`: carry out the commands that `advance` collected.

        Args:
            commands: The lines to carry out for each connection that was opened with `connect`. The match goes exactly
                as if these connections were attached peers that had answered with them.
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


def _exchange_lines(connection: ObserverConnection, peer: Peer) -> None:
    """Carry out an observer's commands at once, which is fair because they change nothing in the match."""
    while connection.out:
        for line in peer(connection.take()):
            connection.receive(line)
