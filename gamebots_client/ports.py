"""The table of a GameBots2004 server's three ports."""

from typing import NamedTuple

from gamebots_client import messages as m
from gamebots_client.wire import Message


class Port(NamedTuple):
    """One of a server's ports, which a client knows by its greeting."""

    name: str
    usual: int  # its number, unless the server was told otherwise or found that one busy
    greeting: type[Message]


BOT = Port("bot", 3000, m.HelloBot)
CONTROL = Port("control", 3001, m.HelloControl)
OBSERVER = Port("observer", 3002, m.HelloObserver)
BY_GREETING = {port.greeting: port for port in (BOT, CONTROL, OBSERVER)}
