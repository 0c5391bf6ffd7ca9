"""This module has the arena's side of one connection to the observer port. It does no I/O."""

from collections.abc import Iterable

from arena.ports import export, observer_lines
from arena.ports.command import Command
from arena.ports.connection import Connection
from arena.rules import INSTANT
from arena.world.contestant import Contestant
from arena.world.match import Match
from gamebots_client import Message, encode
from gamebots_client import messages as m

_PARTS = ("game", "self", "see", "special")  # the parts of a batch, named by the keys of CONF that switch them


class ObserverConnection(Connection):
    """An `ObserverConnection` follows one player for a client, and changes nothing in the match.

    It writes its own batches, and passes on the followed player's events. Get one from `Arena.observe`.

    Args:
        match: The match in which to follow a player.
    """

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._player: Contestant | None = None
        self._events = observer_lines.Events(match)
        self._switches = dict.fromkeys((*_PARTS, "async"), True)
        self._interval = 1.0
        self._next_batch = 0.0
        self._adrenaline = 0
        self.send(m.HelloObserver())

    def step(self) -> None:
        """Queue the events of the latest step, and a batch if one is due."""
        match, player = self.match, self._player
        if player is None:
            return
        player.share()
        if player not in match.players:
            self._send_events([encode(m.Left(player.id, player.name))])
            self.send(m.PlayerLost())
            self._follow(None)
            return
        if player.adrenaline > self._adrenaline:
            self.read_action(m.AdrenalineGained(player.adrenaline - self._adrenaline))
        self._adrenaline = player.adrenaline
        parts = [part for part in _PARTS if self._switches[part]]
        if parts and self._next_batch <= match.time + INSTANT and not match.pause.everything:
            self._next_batch = match.time + self._interval
            self.send(m.BatchStart(match.time))
            self._send_parts(player, parts, marked=False)
            self.send(m.BatchEnd(match.time))

    def read_lines(self, lines: list[str]) -> None:
        """Pass on the events among the `lines` that were written for the followed player."""
        assert self._player
        self._send_events(self._events.translate(self._player, lines))

    def read_action(self, action: Message) -> None:
        """Pass on an `action` of the followed player, such as a jump."""
        self._send_events([encode(action)])

    def change_map(self, name: str) -> None:
        """Do nothing, since the real server does not tell an observer the `name` of the next map."""

    def close(self) -> None:
        """Stop following the player, and close the connection."""
        self._follow(None)
        super().close()

    def _send_events(self, lines: list[str]) -> None:
        if self._switches["async"]:
            self.out += lines

    def _send_parts(self, player: Contestant, parts: Iterable[str], *, marked: bool) -> None:
        for part in parts:
            if part == "game":
                self.send(export.game_info(self.match))
            elif player.pawn:
                events = self._switches["async"]
                self.out += observer_lines.part(self.match, player.pawn, part, marked=marked, projectiles=events)

    def _export(self) -> None:
        players = export.players(self.match, placed=True)
        self.send_all([m.HandshakeStart(), export.game_info(self.match), *players, m.HandshakeEnd()])

    def _obey(self, command: Command) -> None:
        match command.word:
            case "INIT":
                self._choose(command)
            case "CONF":
                self._configure(command)
            case "PING":
                self.send(m.Pong())
            case "GETPLRS":
                self.send_all(map(export.placed_player, self.match.players))
            case "GETITC":
                self.send_all(export.item_classes(self.match))
            case "GAME" | "SELF" | "SEE" | "SPECIAL" | "ALL" as word:
                if self._player:
                    self._send_parts(self._player, _PARTS[1:] if word == "ALL" else [word.lower()], marked=True)
            case "DISC":
                self._follow(None)
            case "QUIT":  # with no FIN
                self.close()
            case "DISCONNECT":
                self.match.ignore("DISCONNECT on the observer port", "there the game knows only QUIT")
            case _:
                super()._obey(command)

    def _choose(self, command: Command) -> None:
        wanted_id, name = command.text("id").lower(), command.text("name").lower()
        player = next((p for p in self.match.players if p.id.lower() == wanted_id or p.name.lower() == name), None)
        if player is None:
            self.send(m.UnknownPlayer())
        elif player.built_in:
            self._follow(None)
            self.send(m.CannotFollow())
        else:
            self._follow(player)
            self.out.append(observer_lines.self_line(self.match, player))

    def _follow(self, player: Contestant | None) -> None:
        if self._player:
            self._player.observers.remove(self)
        self._player, self._next_batch = player, 0.0
        if player:
            player.share()  # so that it reads nothing from before now
            player.observers.append(self)
            self._adrenaline = player.adrenaline

    def _configure(self, command: Command) -> None:
        for key in "updatetime", "update":
            if command.text(key):
                self._interval = command.number(key)
        for key in (*_PARTS, "all", "async"):
            if command.text(key):
                self._switches |= dict.fromkeys(_PARTS if key == "all" else [key], command.flag(key))
