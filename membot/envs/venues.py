"""This module holds the two places where agents play: the arena, which waits for them, and a live server."""

import time
from collections.abc import Mapping

from arena import WorldFigures
from arena.play import spawning
from bot import Player
from gamebots_client.link import POLL_SECONDS
from membot.envs.agent import Agent
from membot.live.connection import join
from membot.live.retrying import keep_trying
from membot.matches.lockstep import Lockstep


class AgentsArena(Lockstep):
    """An `AgentsArena` is an arena in lockstep whose players may leave a tick unanswered until they have an action.

    It collects those answers before it advances, so the match goes exactly as it would in `membot.play_duel`.
    """

    def advance(self, until: float) -> None:
        """Collect the answers to held ticks, and play until a player gets new lines or the game time is `until`."""
        for _, client, _ in self.joined:
            if isinstance(client, Agent) and client.held:
                self.exchange()
                break
        super().advance(until)

    def restart(self) -> None:
        """Respawn all players and put the items back. Nobody wins or loses by it."""
        self.exchange()
        self.deliver()
        spawning.restart(self.arena.match)
        self.exchange()


class AgentsServer:
    """An `AgentsServer` is one agent's connection to a live server, which does not wait for it.

    It keeps trying to join for `patience` seconds, since a server refuses connections while it changes its map.
    """

    def __init__(self, host: str, port: int, player: Player, patience: float) -> None:
        deadline = time.monotonic() + patience
        self._connection = keep_trying(lambda: join(host, port, player), lambda _: time.monotonic() < deadline)

    @property
    def time(self) -> float:
        """This is the time by the wall clock, in seconds."""
        return time.monotonic()

    def advance(self, until: float) -> None:
        """Send the agent's commands, and wait briefly for lines. Raise `ProtocolError` if the match is over."""
        ticks = self._connection.ticks
        self._connection.exchange(0)  # an answer must not wait for the server's next line
        if self._connection.ticks == ticks:
            self._connection.exchange(POLL_SECONDS)

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Do nothing. An environment cannot choose a live server's world."""

    def close(self) -> None:
        """Leave the server."""
        self._connection.close()
