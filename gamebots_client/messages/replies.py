"""These messages answer a client's queries."""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Vec


class Pong(Message, tag="PONG", frozen=True):
    """`PONG` answers `Ping`.

    Attributes:
        time: The game's clock, in game seconds. Only the bot port gives it.
    """

    time: float | None = None


class Alive(Message, tag="ALIVE", frozen=True):
    """`ALIVE` shows that the server is running. Only the control port sends it, at least once a game second.

    Attributes:
        time: The game's clock, in game seconds.
    """

    time: float


class PathStart(Message, tag="SPTH", frozen=True):
    """`SPTH` marks the start of the answer to `GetPath`. If there is no route, `PathEnd` follows at once.

    Attributes:
        message_id: The id that the request was given.
    """

    message_id: str = ""


class PathStep(Message, tag="IPTH", frozen=True):
    """`IPTH` gives the next navigation point of a path. The server cuts a path off after 16 points.

    Attributes:
        route_id: The id of the navigation point.
        location: Where that point is, in uu.
    """

    route_id: Ref = ""
    location: Vec = ORIGIN


class PathEnd(Message, tag="EPTH", frozen=True):
    """`EPTH` marks the end of the answer to `GetPath`."""


class Reachability(Message, tag="RCH", frozen=True):
    """`RCH` answers `CheckReach`.

    Attributes:
        id: The id that the request was given.
        reachable: Whether the bot can run straight to the target.
        start: Where the bot is, in uu.
        end: Where the target is, in uu.
    """

    id: str = ""
    reachable: bool = False
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec | None = field(default=None, name="To")


class TraceResult(Message, tag="TRC", frozen=True):
    """`TRC` answers `Trace`, and says what a ray hit.

    Attributes:
        id: The id that the request was given.
        start: Where the ray starts, in uu.
        end: Where the ray would end if nothing blocked it, in uu.
        result: True if the ray is blocked.
        hit_id: The id of what the ray hit, or an empty string if it hit nothing.
        hit_location: Where the ray hit, in uu.
        hit_normal: The unit vector that points straight out of the surface that the ray hit.
    """

    id: str = ""
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec = field(default=ORIGIN, name="To")
    result: bool = False
    hit_id: Ref = ""
    hit_location: Vec = ORIGIN
    hit_normal: Vec = ORIGIN


class FastTraceResult(Message, tag="FTR", frozen=True):
    """`FTR` answers `FastTrace`, and says whether the map's walls and floors block a ray.

    Attributes:
        id: The id that the request was given.
        start: Where the ray starts, in uu.
        end: Where the ray would end if nothing blocked it, in uu.
        result: True if the ray is blocked.
    """

    id: str = ""
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec = field(default=ORIGIN, name="To")
    result: bool = False


class MapsStart(Message, tag="SMAP", frozen=True):
    """`SMAP` marks the start of the list of `MapName` messages that answers `GetMaps`."""


class MapName(Message, tag="IMAP", frozen=True):
    """`IMAP` names one of the maps that the server can load.

    Attributes:
        name: The map's name, in the spelling that `ChangeMap` needs.
    """

    name: str


class MapsEnd(Message, tag="EMAP", frozen=True):
    """`EMAP` marks the end of the list of `MapName` messages."""


class Used(Message, tag="USED", frozen=True):
    """`USED` answers `Use`, with which a bot works the factory in the game type `BotScenario`.

    Attributes:
        success: Whether the factory was used.
        reason: Why it was not: `out-of-range`, `cant-use-factory` or `wrong-game-type`.
    """

    success: bool = False
    reason: str | None = None


class DialogDone(Message, tag="DOK", frozen=True):
    """`DOK` says that the server has put a bot's dialog on a person's screen.

    Attributes:
        id: The dialog's id.
    """

    id: str = ""


class DialogFailed(Message, tag="DFAIL", frozen=True):
    """`DFAIL` says that the server could not put a bot's dialog on a person's screen.

    Attributes:
        id: The dialog's id.
    """

    id: str = ""


class DemoStarted(Message, tag="RECSTART", frozen=True):
    """`RECSTART` says that the server has begun to record a demo, which is the game's own kind of replay."""


class DemoEnded(Message, tag="RECEND", frozen=True):
    """`RECEND` says that the server has stopped recording a demo, which is the game's own kind of replay."""
