"""Answers to queries."""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Vec


class Pong(Message, tag="PONG", frozen=True):
    time: float | None = None


class Alive(Message, tag="ALIVE", frozen=True):
    """Control port only."""

    time: float


class PathStart(Message, tag="SPTH", frozen=True):
    message_id: str = ""


class PathStep(Message, tag="IPTH", frozen=True):
    """A path is cut off after 16 of these."""

    route_id: Ref = ""
    location: Vec = ORIGIN


class PathEnd(Message, tag="EPTH", frozen=True):
    pass


class Reachability(Message, tag="RCH", frozen=True):
    id: str = ""
    reachable: bool = False
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec | None = field(default=None, name="To")


class TraceResult(Message, tag="TRC", frozen=True):
    """`result` is true when the ray is blocked."""

    id: str = ""
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec = field(default=ORIGIN, name="To")
    result: bool = False
    hit_id: Ref = ""
    hit_location: Vec = ORIGIN
    hit_normal: Vec = ORIGIN


class FastTraceResult(Message, tag="FTR", frozen=True):
    """`result` is true when the ray is blocked."""

    id: str = ""
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec = field(default=ORIGIN, name="To")
    result: bool = False


class MapsStart(Message, tag="SMAP", frozen=True):
    pass


class MapName(Message, tag="IMAP", frozen=True):
    name: str


class MapsEnd(Message, tag="EMAP", frozen=True):
    pass


class Used(Message, tag="USED", frozen=True):
    success: bool = False
    reason: str | None = None


class DialogDone(Message, tag="DOK", frozen=True):
    id: str = ""


class DialogFailed(Message, tag="DFAIL", frozen=True):
    id: str = ""


class DemoStarted(Message, tag="RECSTART", frozen=True):
    pass


class DemoEnded(Message, tag="RECEND", frozen=True):
    pass
