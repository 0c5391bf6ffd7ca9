"""This module lists a GameBots2004 server's three ports."""

from typing import NamedTuple

from gamebots_client import messages as m
from gamebots_client.wire import Message


class Port(NamedTuple):
    """A `Port` is one of a server's kinds of port, which a client recognises by its greeting.

    Attributes:
        name: What the port is called in messages: `bot`, `control` or `observer`.
        usual: The port's number, unless the server was told to use another or found that one busy.
        greeting: The class of the message with which the port opens a connection.
    """

    name: str
    usual: int
    greeting: type[Message]


BOT = Port("bot", 3000, m.HelloBot)
"""Bots join the match at the bot port."""
CONTROL = Port("control", 3001, m.HelloControl)
"""Programs watch the players and manage the server at the control port."""
OBSERVER = Port("observer", 3002, m.HelloObserver)
"""Programs follow one player at the observer port."""
BY_GREETING = {port.greeting: port for port in (BOT, CONTROL, OBSERVER)}
"""This table gives the kind of port for each class of greeting."""
