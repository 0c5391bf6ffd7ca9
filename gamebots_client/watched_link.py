"""A link that notices when its server is lost."""

from collections.abc import Callable

from gamebots_client import commands
from gamebots_client.codec import encode
from gamebots_client.errors import ProtocolError
from gamebots_client.link import Idle, Link, do_nothing
from gamebots_client.watchdog import SILENCE_SECONDS, Watchdog

PING = encode(commands.Ping())


class WatchedLink(Link):
    """Pings a quiet server, and gives up on one that stays silent for `silence` seconds or never lets us in."""

    def __init__(
        self,
        host: str,
        port: int,
        silence: float = SILENCE_SECONDS,
        idle: Idle = do_nothing,
        on_ping: Callable[[], None] = do_nothing,
    ) -> None:
        super().__init__(host, port, idle=idle)
        self._watchdog = Watchdog(silence)
        self._on_ping = on_ping

    def receive(self, timeout: float, *, joined: bool, stage: str) -> list[str]:
        """`read`, under the watchdog. An error ends with `stage`, which says how far the connection had come."""
        try:
            lines = self.read(timeout)
            if self._watchdog.check(heard=bool(lines), joined=joined):
                self._on_ping()
                self.send([PING])
        except ProtocolError as error:
            raise error.during(stage) from error
        return lines
