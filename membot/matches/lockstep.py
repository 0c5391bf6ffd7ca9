"""The arena as a world in this process. It waits for its players."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from arena import Arena, Rules
from arena.ports.bot_port import BotConnection
from mapdata import Level
from membot.matches.blame import NOBODY, Blame
from membot.matches.plan import RunPlan


class Client(Protocol):
    """A `Player`, or the link to a program."""

    def receive(self, lines: Sequence[str]) -> list[str]:
        """The commands that answer the server's lines."""

    @property
    def idle(self) -> bool:
        """Whether it will do nothing until a line comes that is not UPD."""


class Lockstep:
    """`clients` are given by seat. The same plan and commands give the same match."""

    def __init__(self, level: Level, plan: RunPlan, clients: Sequence[Client], blame: Blame | None = None) -> None:
        self.arena = Arena(level, plan.seed, Rules(game=plan.game))
        self.blame = blame or Blame()
        self.joined = [(seat, client, self.arena.connect()) for seat, client in plan.in_join_order(enumerate(clients))]
        self._commands: dict[BotConnection, list[str]] = {}

    @property
    def time(self) -> float:
        return self.arena.match.time

    def advance(self, until: float) -> None:
        self.deliver()
        arena = self.arena
        arena.advance()
        while not self.exchange() and arena.match.time < until:
            arena.advance()

    def exchange(self) -> bool:
        """Gives each client its new lines, and keeps its commands for the next step. False if all stayed idle."""
        mark, commands, called = self.blame.mark, self._commands, False
        try:  # as `blame.on` does, which is too slow for every step
            for seat, client, connection in self.joined:
                player = connection.player
                if player and player.idle and not connection.out:
                    continue
                mark[0], called = seat + 1, True
                if answer := client.receive(connection.take()):
                    commands[connection] = commands[connection] + answer if connection in commands else answer
                if player:
                    player.idle = client.idle
        except BaseException as error:
            self.blame.note(error)
            raise
        mark[0] = NOBODY
        return called

    def deliver(self) -> None:
        """Has the arena obey the commands that are kept."""
        if commands := self._commands:
            self._commands = {}
            self.arena.deliver(commands)

    def scale_damage(self, factors: Mapping[str, float]) -> None:
        self.arena.scale_damage(factors)

    def close(self) -> None:
        """There is nothing to release."""
