"""One bot's side of the protocol, with no I/O: lines in; the export, whole batches and events out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gamebots_client import commands
from gamebots_client import messages as m
from gamebots_client.codec import Decoder
from gamebots_client.handshake import Export, Handshake
from gamebots_client.wire import Command, Message

MAX_BATCH_LINES = 20_000  # of one kind; past it, the rest are dropped


@dataclass(slots=True)
class Batch:
    """All that the bot senses at one moment. Whoever or whatever is absent is not in sight."""

    time: float
    me: m.Self | None = None  # None only if that line was broken
    players: list[m.Player] = field(default_factory=list)
    items: list[m.Item] = field(default_factory=list)
    movers: list[m.Mover] = field(default_factory=list)
    projectiles: list[m.Projectile] = field(default_factory=list)
    nav_points: list[m.NavPoint] = field(default_factory=list)
    noises: list[m.Noise] = field(default_factory=list)
    pickup_noises: list[m.PickupNoise] = field(default_factory=list)
    scores: list[m.Score] = field(default_factory=list)
    team_scores: list[m.TeamScore] = field(default_factory=list)
    flags: list[m.Flag] = field(default_factory=list)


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
_BATCH_WORDS = {f"{kind.__struct_config__.tag} ": name for kind, name in _BATCH_FIELDS.items()}


class Session:
    """Joins with `init` once the export has ended. A new greeting starts a new connection."""

    def __init__(self, init: commands.Init, password: str | None = None) -> None:
        self.decoder = Decoder()
        self.handshake = Handshake(password)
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
        self.handshake, self._batch, self.bot_id = Handshake(self._password), None, ""

    def skim(self, lines: Sequence[str]) -> Iterator[tuple[int, str]]:
        """A short cut: receives the lines that only add to an open batch, and yields each other with its index.

        Give each of those to `receive` before asking for the next.
        """
        decode, field_of = self.decoder.decode, _BATCH_WORDS.get
        for index, line in enumerate(lines):
            if (name := field_of(line[:4])) and (batch := self._batch):
                if (message := decode(line)) and len(part := getattr(batch, name)) < MAX_BATCH_LINES:
                    part.append(message)
            else:
                yield index, line

    def receive(self, line: str) -> Export | Batch | Message | None:
        """What this line completes: the export, a batch, or a message that stands by itself."""
        message = self.decoder.decode(line)
        if type(message) is m.HelloBot:
            self.reset()
        if not self.handshake.done:
            return self._shake_hands(message, len(line))
        if message is None:
            return None
        batch = self._batch
        if batch is not None and (name := _BATCH_FIELDS.get(type(message))):
            if len(part := getattr(batch, name)) < MAX_BATCH_LINES:
                part.append(message)
        elif type(message) is m.Self:
            self._batch = batch or Batch(time=0.0)  # its BEG was broken; END has the time too
            self._batch.me = message
            self.bot_id = message.bot_id or self.bot_id
        elif type(message) is m.BatchStart:
            self._batch = Batch(message.time)
            return batch if batch and batch.time else None  # still open if its END was broken
        elif type(message) is m.BatchEnd:
            if batch is not None:
                batch.time = batch.time or message.time
            self._batch = None
            return batch
        else:
            if type(message) is m.Initialised:
                self.bot_id = message.bot_id
            return message
        return None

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
