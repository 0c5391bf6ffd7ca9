"""One bot's side of the protocol, with no I/O: lines in; the export, whole batches and events out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from gamebots_client import commands, ports
from gamebots_client import messages as m
from gamebots_client.codec import Decoder
from gamebots_client.handshake import Export, Handshake
from gamebots_client.wire import Command, Message

MAX_BATCH_LINES = 20_000  # of one kind; past it, the rest are dropped


class Batch(Struct):
    """All that the bot senses at one moment. Whoever or whatever is absent is not in sight."""

    time: float
    me: m.Self | None = None  # None if that line was broken, or an observed player is dead
    players: list[m.Player] = []
    items: list[m.Item] = []
    movers: list[m.Mover] = []
    nav_points: list[m.NavPoint] = []
    noises: list[m.Noise] = []
    pickup_noises: list[m.PickupNoise] = []
    scores: list[m.Score] = []
    team_scores: list[m.TeamScore] = []
    flags: list[m.Flag] = []
    carried: list[m.Carried] = []  # only from the observer port
    _projectiles: list[m.Projectile] = []
    _unread: list[str] = []  # PRJ lines, which many bots never look at
    _decode: Callable[[str], Any] | None = None

    @property
    def projectiles(self) -> list[m.Projectile]:
        if self._decode:
            self._projectiles += filter(None, map(self._decode, self._unread))
            self._unread, self._decode = [], None
        return self._projectiles


_BATCH_FIELDS: dict[type[Message], str] = {
    m.Player: "players",
    m.Item: "items",
    m.Mover: "movers",
    m.Projectile: "projectiles",
    m.NavPoint: "nav_points",
    m.Noise: "noises",
    m.PickupNoise: "pickup_noises",
    m.Score: "scores",
    m.TeamScore: "team_scores",
    m.Flag: "flags",
}
_BATCH_WORDS = {
    f"{kind.__struct_config__.tag} ": name for kind, name in _BATCH_FIELDS.items() if kind is not m.Projectile
}


class Session:
    """Joins with `init` once the export has ended. A new greeting starts a new connection."""

    port = ports.BOT
    implied: Sequence[Message] = ()  # what must have happened just before the latest message, and was not sent

    def __init__(self, init: commands.Init, password: str | None = None) -> None:
        self.decoder = Decoder()
        self.handshake = Handshake(password, self.port)
        self.replies: list[Command] = []  # owed to the server; the caller sends them and clears the list
        self._init = init
        self._password = password
        self._batch: Batch | None = None
        self.bot_id = ""  # our player id, once the server has let us in

    @property
    def stage(self) -> str:
        """How far joining has come, for an error message. Empty once in play."""
        if self.bot_id:
            return ""
        return "before answering INIT" if self.handshake.done else self.handshake.stage

    def reset(self) -> None:
        """Forgets the last connection."""
        self.handshake, self._batch, self.bot_id = Handshake(self._password, self.port), None, ""

    def skim(self, lines: Sequence[str]) -> Iterator[tuple[int, str]]:
        """A short cut: receives the lines that only begin a batch or add to it, and yields each other with its index.

        Give each of those to `receive` before asking for the next. A PRJ line is decoded, and counted if it is
        broken, only when the batch's projectiles are first read.
        """
        decode = self.decoder.decode
        for index, line in enumerate(lines):
            head, batch = line[:4], self._batch
            if batch and head in _BATCH_WORDS:
                part = getattr(batch, _BATCH_WORDS[head])
                if (message := decode(line)) and len(part) < MAX_BATCH_LINES:
                    part.append(message)
            elif batch and head == "PRJ ":
                if len(batch._unread) < MAX_BATCH_LINES:
                    batch._unread.append(line)
                    batch._decode = decode
            elif head == ("SLF " if batch else "BEG ") and self.handshake.done:
                self.receive(line)
            else:
                yield index, line

    def receive(self, line: str) -> Export | Batch | Message | None:
        """What this line completes: the export, a batch, or a message that stands by itself."""
        message = self.decoder.decode(line)
        if type(message) is m.HelloBot:
            self.reset()
        if not self.handshake.done:
            return self._shake_hands(message, len(line))
        batch = self._batch
        if type(message) is m.BatchStart:
            self._batch = Batch(message.time)
            return batch if batch and batch.time else None  # still open if its END was broken
        if type(message) is m.Self:
            self._batch = batch or Batch(time=0.0)  # its BEG was broken; END has the time too
            self._batch.me = message
            self.bot_id = message.bot_id or self.bot_id
            return None
        if type(message) is m.BatchEnd:
            if batch:
                batch.time = batch.time or message.time
            self._batch = None
            return batch
        if batch and message and (name := _BATCH_FIELDS.get(type(message))):
            if len(part := getattr(batch, name)) < MAX_BATCH_LINES:
                part.append(message)
            return None
        if type(message) is m.Initialised:
            self.bot_id = message.bot_id
        return message

    def _shake_hands(self, message: Message | None, size: int) -> Export | None:
        if isinstance(message, m.BatchStart | m.Initialised):  # a capture that starts in play, with no export
            self.handshake.done = True
            self._batch = Batch(message.time) if isinstance(message, m.BatchStart) else None
            return Export()
        self.replies += self.handshake.receive(message, size)
        if not self.handshake.done:
            return None
        self.replies.append(self._init)
        return self.handshake.export
