"""Where agents play: in the arena, which waits for them, or on a live server, which does not."""

import time
from collections.abc import Mapping

from arena import WorldFigures
from arena.play import spawning
from bot import Player
from gamebots_client.link import POLL_SECONDS
from membot.live.connection import join
from membot.live.retrying import keep_trying
from membot.matches.lockstep import Lockstep


class AgentsArena(Lockstep):
    """Takes the answers to held ticks before each step, so that it goes exactly as in `membot.play_duel`."""

    def advance(self, until: float) -> None:
        if self.time:  # no tick is held before the first step, and the greeting must not come early
            self.exchange()
        super().advance(until)

    def restart(self) -> None:
        """Respawns all players and puts the items back. Nobody wins or loses by it."""
        self.exchange()
        self.deliver()
        spawning.restart(self.arena.match)
        self.exchange()


class AgentsServer:
    """One connection. With `patience`, it tries for that many seconds, as it must while a server changes its map."""

    def __init__(self, host: str, port: int, player: Player, patience: float) -> None:
        deadline = time.monotonic() + patience
        self._connection = keep_trying(lambda: join(host, port, player), lambda _: time.monotonic() < deadline)

    @property
    def time(self) -> float:
        return time.monotonic()

    def advance(self, until: float) -> None:
        """Raises ProtocolError if the match is over."""
        ticks = self._connection.ticks
        self._connection.exchange(0)  # an answer must not wait for the server's next line
        if self._connection.ticks == ticks:
            self._connection.exchange(POLL_SECONDS)

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Does nothing, since a plan is refused on a live server."""

    def close(self) -> None:
        self._connection.close()
