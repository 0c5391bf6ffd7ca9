"""This module is a bot's side of the protocol. It turns lines into the export, batches and events, with no I/O."""

from collections.abc import Sequence

from msgspec import Struct

from gamebots_client import commands, ports
from gamebots_client import messages as m
from gamebots_client.codec import Decoder
from gamebots_client.handshake import Export, Handshake
from gamebots_client.wire import Command, Message

MAX_BATCH_LINES = 20_000  # for each kind of message in a batch; any more are dropped


class Batch(Struct):
    """A `Batch` is all that a bot senses at one moment. A player or an item that is not in it is not in sight.

    Attributes:
        time: The game's clock, in game seconds.
        me: The bot's own body. It is None if that line was broken, or if an observed player is dead.
        players: The living players in sight.
        items: The pickups that are in sight and there to be taken.
        movers: The lifts and doors that are in sight or close by.
        nav_points: The item spots and lift centres that are in sight or close by.
        noises: The sounds heard since the last batch, other than those of pickups.
        pickup_noises: The sounds of pickups heard since the last batch.
        scores: Every player's score in every fifth batch. In the others the list is empty.
        team_scores: Each team's score in every fifth batch of a team game. In the others the list is empty.
        flags: Both flags, in capture the flag.
        carried: All that the followed player carries. Only the observer port sends this.
        projectiles: The projectiles in sight, including the bot's own.
    """

    time: float
    me: m.Self | None = None
    players: list[m.Player] = []
    items: list[m.Item] = []
    movers: list[m.Mover] = []
    nav_points: list[m.NavPoint] = []
    noises: list[m.Noise] = []
    pickup_noises: list[m.PickupNoise] = []
    scores: list[m.Score] = []
    team_scores: list[m.TeamScore] = []
    flags: list[m.Flag] = []
    carried: list[m.Carried] = []
    projectiles: list[m.Projectile] = []


_BATCH_FIELDS: dict[type, str] = {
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


class Session:
    """A `Session` turns the bot port's lines into the export, whole batches and events. It does no I/O.

    Pass each line to `receive`, and after each send the commands in `replies`. A new greeting starts a new connection,
    so one session can read a recording that has several.

    Args:
        init: The command with which to join the match once the export has ended.
        password: The server's password, if it has one.

    Attributes:
        port: The kind of port that the session expects.
        implied: The events that must have happened just before the latest message, but that the server did not send.
            Only an `ObserverSession` infers any.
        decoder: The `Decoder` that reads the lines, and counts those that it skips.
        handshake: The `Handshake` of the present connection.
        replies: The commands that are due to the server. The caller sends them and clears the list.
        bot_id: The bot's player id. It is empty until the bot has joined.
    """

    port = ports.BOT
    implied: Sequence[Message] = ()

    def __init__(self, init: commands.Init, password: str | None = None) -> None:
        self.decoder = Decoder()
        self.handshake = Handshake(password, self.port)
        self.replies: list[Command] = []
        self._init = init
        self._password = password
        self._batch: Batch | None = None
        self.bot_id = ""

    @property
    def stage(self) -> str:
        """These words say how far joining has come, for an error message. They are empty once the bot has joined."""
        if self.bot_id:
            return ""
        return "before answering INIT" if self.handshake.done else self.handshake.stage

    def reset(self) -> None:
        """Forget the last connection, and expect a new handshake."""
        self.handshake, self._batch, self.bot_id = Handshake(self._password, self.port), None, ""

    def receive(self, line: str) -> Export | Batch | Message | None:
        """Take the server's next line, and return what it completes.

        Args:
            line: One line of the protocol, without its line end.

        Returns:
            The `Export` at the end of the handshake, a `Batch` at the end of a batch, or a message that is part of
            neither. For any other line, and for one that cannot be decoded, the result is None.

        Raises:
            ProtocolError: The server is full, or its handshake is too large.
            RefusedError: The password is missing or wrong, or the port is of another kind.
        """
        message, batch = self.decoder.decode(line), self._batch
        if batch and (name := _BATCH_FIELDS.get(type(message))):  # as most lines are
            if len(part := getattr(batch, name)) < MAX_BATCH_LINES:
                part.append(message)
            return None
        if type(message) is m.HelloBot:
            self.reset()
        if not self.handshake.done:
            return self._shake_hands(message, len(line))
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
