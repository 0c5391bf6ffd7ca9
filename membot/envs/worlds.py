"""Where seats play: in the arena, which waits for them, or on a live server, which does not."""

import random
import time
from collections.abc import Sequence
from typing import Protocol

from arena import Arena
from bot import Player
from gamebots_client import ProtocolError
from gamebots_client.link import POLL_SECONDS, do_nothing
from mapdata import Level
from membot.live.backoff import Backoff, wait
from membot.live.connection import Connection
from membot.matches.plan import RunPlan


class World(Protocol):
    players: Sequence[Player]
    level: Level | None

    @property
    def time(self) -> float:
        """In seconds, to tell when a match has stalled."""

    def advance(self) -> None:
        """Sends the players' commands and gives them the next lines. Raises ProtocolError if the match is over."""

    def close(self) -> None: ...


class Lockstep:
    """Plays a plan exactly as `membot.play_duel` does, but can stop between a batch and the answer to it."""

    def __init__(self, level: Level, plan: RunPlan, player: Player, opponent: Player) -> None:
        self.level: Level | None = level
        self.players: Sequence[Player] = player, opponent
        self._arena = Arena(level, seed=plan.seed)
        self._damage = plan.damage
        self._trial = 0
        self._joined = [(self._arena.connect(), each) for each in self.players[:: -1 if plan.side else 1]]
        self._replies: list[list[str]] = [[], []]

    @property
    def time(self) -> float:
        return self._arena.time

    def advance(self) -> None:
        while self._trial <= len(self.players[0].outcomes):
            self._trial += 1
            if self._trial in self._damage:
                self._arena.scale_damage(self._damage[self._trial])
        answers = [
            (connection, lines)
            for (connection, player), replies in zip(self._joined, self._replies, strict=True)
            if (lines := replies + player.receive(()))
        ]
        self._arena.match.rng.shuffle(answers)  # as Arena.step does for its own peers
        for connection, lines in answers:
            for line in lines:
                connection.receive(line)
        self._arena.step()
        self._replies = [player.receive(connection.take()) for connection, player in self._joined]

    def close(self) -> None:
        """There is nothing to release."""


class Live:
    """One connection. With `patience`, it tries for that many seconds, as it must while a server changes its map."""

    def __init__(self, host: str, port: int, player: Player, patience: float) -> None:
        self.level: Level | None = None
        self.players: Sequence[Player] = (player,)
        deadline, backoff = time.monotonic() + patience, Backoff(random.Random())
        while True:
            try:
                self._connection = _join(host, port, player)
                return
            except ProtocolError:
                if time.monotonic() >= deadline:
                    raise
            wait(backoff.draw(), do_nothing)

    @property
    def time(self) -> float:
        return time.monotonic()

    def advance(self) -> None:
        ticks = self._connection.ticks
        self._connection.exchange(0)  # an answer must not wait for the server's next line
        if self._connection.ticks == ticks:
            self._connection.exchange(POLL_SECONDS)

    def close(self) -> None:
        self._connection.close()


def _join(host: str, port: int, player: Player) -> Connection:
    connection = Connection(host, port, player)
    try:
        while not connection.joined:
            connection.exchange(POLL_SECONDS)
    except BaseException:
        connection.close()
        raise
    return connection
