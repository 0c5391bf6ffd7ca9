"""Commands that only the observer port takes.

READY, PASSWORD, PING, QUIT, GETNAVS, GETINVS and GETITC are as on the bot port, and GETPLRS as on the control port.
"""

from msgspec import field

from gamebots_client.wire import Command, Ref


class Follow(Command, tag="INIT", frozen=True):
    """Follows the first player that has this id or this name, in any letter case. One SLF answers it."""

    id: Ref | None = None
    name: str | None = None


class StopFollowing(Command, tag="DISC", frozen=True):
    pass


class Configure(Command, tag="CONF", frozen=True):
    """Sets the game seconds between two batches, which are 1 at first, and what is sent. It gets no answer."""

    update_time: float | None = None
    game: bool | None = None  # NFO
    body: bool | None = field(default=None, name="Self")  # SLF and MYINV
    see: bool | None = None  # PLR, INV, NAV, MOV, PRJ and VEH
    special: bool | None = None  # FLG, BOM and DOM
    all: bool | None = None  # those four
    events: bool | None = field(default=None, name="Async")  # and with them PRJ and VEH


class GetGame(Command, tag="GAME", frozen=True):
    pass


class GetSelf(Command, tag="SELF", frozen=True):
    pass


class GetSeen(Command, tag="SEE", frozen=True):
    pass


class GetSpecial(Command, tag="SPECIAL", frozen=True):
    pass


class GetAll(Command, tag="ALL", frozen=True):
    """Asks for what SELF, SEE and SPECIAL give."""
