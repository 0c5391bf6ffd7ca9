"""An observer's side of the protocol, with no I/O. It gives what it reads in the form that a bot's session does."""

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
_MOST_NAMES_TOLD = 16


def is_person(player_id: str) -> bool:
    """Whether an id is that of a person, on a server whose observer port is open."""
    return ".ObservedPlayer" in player_id


def is_built_in(player_id: str) -> bool:
    """Whether an id is that of one of the game's own bots."""
    return ".GBxBot" in player_id


class ObserverSession(Session):
    """Follows the `player` with that name or id, and asks for a batch every `interval` game seconds.

    With no `player` it only reads, as for a recording. The port's own export has only the game and the players, so the
    session asks for the item classes, the graph and the items too. It gives the whole `Export` when the server has
    answered INIT, and `bot_id` is then the player's id.

    Where the port's lines differ from a bot's, it gives them as a bot would get them. A seen player's `weapon` is a
    class, the player's own death is `Died` alone, and `shooting` holds if a trigger was pressed since the last batch.
    The blow that kills a person is `implied`, and with flags the `team_scores` are the captures inferred so far. While
    the player is dead, a batch's `me` is None.
    """

    port = ports.OBSERVER

    def __init__(self, player: str | None, password: str | None = None, interval: float = BATCH_SECONDS) -> None:
        super().__init__(commands.Init(), password)
        self._player, self._interval = player, interval
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._game = m.GameInfo()
        self._classes: dict[str, str] = {}  # by the last part of each, in lower case
        self._pressed: m.StartedShooting | None = None  # since the last batch
        self._weapon = ""  # in hand at the last batch
        self._health = 0  # as of the last batch and the damage since
        self._captures = CaptureCounter(())

    def receive(self, line: str) -> Export | Batch | Message | None:
        """What this line completes. Raises UnknownPlayerError or RefusedError if the player cannot be followed."""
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
                return self._in_a_bots_terms(received)
            case m.Carried() if self._batch:
                if len(self._batch.carried) < MAX_BATCH_LINES:
                    self._batch.carried.append(received)
                return None
            case m.GameInfo() if self._batch:  # which every batch repeats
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
        """Takes a line from before the answer to INIT."""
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
        """Returns the id of a listed player. A command cannot carry every name, and two players may share one."""
        players = self.handshake.export.players
        found = [each for each in players if wanted.casefold() in (each.name.casefold(), each.id.casefold())]
        if not found:
            raise self._unknown_player()
        return min(found, key=lambda each: (each.spectator, is_built_in(each.id))).id

    def _unknown_player(self) -> UnknownPlayerError:
        names = [player.name for player in self.handshake.export.players][:_MOST_NAMES_TOLD]
        others = f"its players are {', '.join(map(ascii, names))}" if names else "it has no players"
        return UnknownPlayerError(f"the server has no player named {self._player!a}; {others}")

    def _begin(self, me: m.Self) -> Export:
        export = self.handshake.export
        self.handshake.done, self.bot_id, export.observer = True, me.bot_id, me.id
        self._classes = {_last_part(item.inventory_type): item.inventory_type for item in export.item_classes}
        self._captures, self._game = CaptureCounter(export.players), export.game
        return export

    def _in_a_bots_terms(self, batch: Batch) -> Batch:
        batch.players = [replace(player, weapon=self._class_of(player.weapon)) for player in batch.players]
        pressed, self._pressed, me = self._pressed, None, batch.me
        if me and pressed and not me.shooting and me.weapon == self._weapon:
            batch.me = replace(me, shooting=True, alt_firing=pressed.alt)
        self._weapon, self._health = (me.weapon, me.health) if me else ("", 0)
        if batch.flags:
            batch.team_scores = self._captures.scores(batch.flags)
        elif me is None:  # the flags are not told meanwhile
            self._captures.restart()
        return batch

    def _class_of(self, weapon_id: str | None) -> str | None:
        """A weapon's id is the map's name and the last part of its class, perhaps with a serial number."""
        name = _last_part(weapon_id or "")
        known = self._classes.get(name) or self._classes.get(name.rstrip(digits))
        return weapon_id and (known or f"XWeapons.{weapon_id.rpartition('.')[2].rstrip(digits)}")


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].lower()
