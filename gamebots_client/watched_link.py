"""This module has a link that notices when its server is lost."""

from collections.abc import Callable

from gamebots_client import commands
from gamebots_client.codec import encode
from gamebots_client.errors import ProtocolError
from gamebots_client.link import Idle, Link, do_nothing
from gamebots_client.watchdog import SILENCE_SECONDS, Watchdog

PING = encode(commands.Ping())


class WatchedLink(Link):
    """A `WatchedLink` is a `Link` that pings a quiet server, and gives up on one that stays silent.

    Args:
        host: The server's host name or IP address.
        port: The port's number.
        silence: The real seconds of silence after which the server counts as lost. Joining may take six times as long.
        idle: A function that is called about ten times a second while connecting. It may raise to end the wait.
        on_ping: A function that is called just before each ping is sent.
    """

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
        """Return the complete lines that have arrived, as `read` does, and ping the server if it has been quiet.

        Args:
            timeout: The real seconds for which to wait if nothing has arrived yet.
            joined: Whether the client has finished joining.
            stage: Words that say how far the connection has come. They are appended to the message of an error.

        Raises:
            ProtocolError: The connection has ended, the server has been silent for too long, or joining has taken too
                long.
        """
        try:
            lines = self.read(timeout)
            if self._watchdog.check(heard=bool(lines), joined=joined):
                self._on_ping()
                self.send([PING])
        except ProtocolError as error:
            raise error.during(stage) from error
        return lines
