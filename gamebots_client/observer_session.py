"""This module is an observer's side of the protocol. It does no I/O, and gives its results as a `Session` does."""

from string import digits

from msgspec.structs import replace

from gamebots_client import commands, observing, ports
from gamebots_client import messages as m
from gamebots_client.captures import CaptureCounter
from gamebots_client.errors import RefusedError, UnknownPlayerError
from gamebots_client.handshake import Export
from gamebots_client.session import MAX_BATCH_LINES, Batch, Session
from gamebots_client.wire import Message

BATCH_SECONDS = 0.25  # a bot's usual vision time
_MOST_NAMES_LISTED = 16


def is_person(player_id: str) -> bool:
    """Return whether a player's id is that of a person. Ids show this only if the server's observer port is open."""
    return ".ObservedPlayer" in player_id


def is_built_in(player_id: str) -> bool:
    """Return whether a player's id is that of one of the game's own bots."""
    return ".GBxBot" in player_id


class ObserverSession(Session):
    """An `ObserverSession` turns the observer port's lines into the export, batches and events that a bot would get.

    The port's own export has only the game and the players, so the session also asks for the item classes, the
    navigation graph and the items. It gives the whole `Export` once the server has begun to follow the player, and
    `bot_id` is then that player's id.

    Where the port's lines differ from a bot's, the session converts them. A seen player's `weapon` is a class. The
    followed player's own death is a `Died` with no `Killed`. `shooting` is true if a trigger was pressed at any time
    since the last batch. The blow that kills a person, which the server does not report, is put in `implied`. In
    capture the flag, `team_scores` are the captures inferred so far. While the player is dead, a batch's `me` is None.

    Args:
        player: The name or id of the player to follow. With None, the session asks to follow nobody and only reads, as
            is right for a recording.
        password: The server's password, if it has one.
        interval: The game seconds between two batches.
    """

    port = ports.OBSERVER

    def __init__(self, player: str | None, password: str | None = None, interval: float = BATCH_SECONDS) -> None:
        super().__init__(commands.Init(), password)
        self._player, self._interval = player, interval
        self.reset()

    def reset(self) -> None:
        """Forget the last connection and the player who was followed on it."""
        super().reset()
        self._game = m.GameInfo()
        self._classes: dict[str, str] = {}  # item classes, by the lower-case last part of their names
        self._pressed: m.StartedShooting | None = None  # the latest press of a trigger since the last batch
        self._weapon = ""  # the id of the weapon in hand at the last batch
        self._health = 0  # the health at the last batch, less the damage since
        self._captures = CaptureCounter(())

    def receive(self, line: str) -> Export | Batch | Message | None:
        """Take the server's next line, and return the export, batch or event that it completes, if any.

        Args:
            line: One line of the protocol, without its line end.

        Raises:
            UnknownPlayerError: The server has no such player.
            RefusedError: The player is one of the game's own bots, the password is wrong, or the port is of another
                kind.
        """
        self.implied = ()
        if line.startswith("HELLO"):
            self.reset()
        if not self.bot_id:
            return self._prepare(self.decoder.decode(line), len(line))
        if self._batch is None and line.startswith("SLF "):  # the answer to SELF, or to another INIT
            me = self.decoder.decode(line)
            return self._begin(me) if type(me) is m.Self and me.bot_id != self.bot_id else me
        received = super().receive(line)
        match received:
            case Batch():
                return self._as_bot_batch(received)
            case m.Carried() if self._batch:
                if len(self._batch.carried) < MAX_BATCH_LINES:
                    self._batch.carried.append(received)
                return None
            case m.GameInfo() if self._batch:  # every batch repeats it, so only a change is passed on
                changed, self._game = received != self._game, received
                return received if changed else None
            case m.Killed() if received.id == self.bot_id:
                return None
            case Message():
                self._notice(received)
        return received

    def _notice(self, event: Message) -> None:
        match event:
            case m.StartedShooting():
                self._pressed = event
            case m.Damaged():
                self._health -= event.damage
            case m.Died():
                if is_person(self.bot_id) and self._health > 0 and event.killer not in ("", self.bot_id):
                    self.implied = [m.Damaged(self._health, event.damage_type)]
                self._captures.lose(self.bot_id)
            case m.Killed() | m.Left():
                self._captures.lose(event.id)
            case m.GameRestart():
                self._captures.restart()

    def _prepare(self, message: Message | None, size: int) -> Export | None:
        """Take a message that comes before the answer to INIT, and return the export once that answer comes."""
        match message:
            case m.Self() if message.bot_id:
                return self._begin(message)
            case m.UnknownPlayer():
                raise self._unknown_player()
            case m.CannotFollow():
                raise RefusedError(
                    f"{self._player!a} is one of the game's own bots, which the server lets nobody observe; "
                    "name a person, or a bot that joined at the bot port"
                )
        self.replies += self.handshake.receive(message, size)
        if type(message) is m.HandshakeEnd and self._player is not None:
            player_id = self._find(self._player)  # first, since describing a large map holds the game up
            follow = observing.Follow(player_id, player_id)  # with no Name, it would match anything that has none
            self.replies += [commands.GetItemClasses(), commands.GetNavPoints(), commands.GetItems()]
            self.replies += [observing.Configure(self._interval, all=True, events=True), follow]
        return None

    def _find(self, wanted: str) -> str:
        """Return the id of the listed player with this name or id.

        Players are followed by id, because a command cannot carry every name, and two players may share one.
        """
        players = self.handshake.export.players
        found = [each for each in players if wanted.casefold() in (each.name.casefold(), each.id.casefold())]
        if not found:
            raise self._unknown_player()
        return min(found, key=lambda each: (each.spectator, is_built_in(each.id))).id

    def _unknown_player(self) -> UnknownPlayerError:
        names = [player.name for player in self.handshake.export.players][:_MOST_NAMES_LISTED]
        others = f"its players are {', '.join(map(ascii, names))}" if names else "it has no players"
        return UnknownPlayerError(f"the server has no player named {self._player!a}; {others}")

    def _begin(self, me: m.Self) -> Export:
        export = self.handshake.export
        self.handshake.done, self.bot_id, export.observer = True, me.bot_id, me.id
        self._classes = {_last_part(item.inventory_type): item.inventory_type for item in export.item_classes}
        self._captures, self._game = CaptureCounter(export.players), export.game
        return export

    def _as_bot_batch(self, batch: Batch) -> Batch:
        batch.players = [replace(player, weapon=self._class_of(player.weapon)) for player in batch.players]
        pressed, self._pressed, me = self._pressed, None, batch.me
        if me and pressed and not me.shooting and me.weapon == self._weapon:
            batch.me = replace(me, shooting=True, alt_firing=pressed.alt)
        self._weapon, self._health = (me.weapon, me.health) if me else ("", 0)
        if batch.flags:
            batch.team_scores = self._captures.scores(batch.flags)
        elif me is None:  # no flags are sent while the player is dead
            self._captures.restart()
        return batch

    def _class_of(self, weapon_id: str | None) -> str | None:
        """Return a weapon's class from its id, which ends with the class's last part and perhaps a serial number."""
        name = _last_part(weapon_id or "")
        known = self._classes.get(name) or self._classes.get(name.rstrip(digits))
        return weapon_id and (known or f"XWeapons.{weapon_id.rpartition('.')[2].rstrip(digits)}")


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].lower()
