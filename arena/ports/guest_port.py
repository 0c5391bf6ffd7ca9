"""This module has the restricted control connection that a contestant's own program is given. It does no I/O."""

from collections.abc import Sequence

from arena.ports import control_messages, export, player_commands, rays
from arena.ports.bot_port import BotConnection
from arena.ports.command import Command
from arena.ports.connection import Connection
from gamebots_client import Message
from gamebots_client import messages as m

_REPORT_STEPS = 5
_DRAWING = ("DRAWLINES", "CLEAR")  # the arena has no screen


class GuestConnection(Connection):
    """A `GuestConnection` is a control connection that can neither change the match nor reveal hidden facts.

    It belongs to the bot connection `owner`, and shows nothing that this bot could not know. It gives the map as
    `description` has it, which is the export from before play, and the players' names and teams. Its control messages
    stay within the owner's side.
    """

    def __init__(self, owner: BotConnection, description: Sequence[Message]) -> None:
        super().__init__(owner.match)
        self.authorised, self.description = True, list(description)
        self._owner = owner
        self._reported_at: int | None = None  # the step of the latest report; None until READY
        self.send(m.HelloControl())

    def report(self) -> None:
        """Send the list of players, if that is due."""
        match = self.match
        if self._reported_at is not None and match.steps >= self._reported_at + _REPORT_STEPS:
            self._reported_at = match.steps
            listed = export.players(match, placed=False)[1:-1]
            self.send_all([m.Alive(match.time), m.BatchStart(match.time), *listed, m.BatchEnd(match.time)])

    def close(self) -> None:
        self._owner.guests[:] = [out for out in self._owner.guests if out is not self.out]
        super().close()

    def _export(self) -> None:
        """Send the export as the game's control port does, which leaves out the navigation points."""
        self.send_all(self._described(m.HandshakeStart(), m.ItemClassesEnd()))
        self.send_all(self._described(m.MoversStart(), m.ItemsEnd()))
        self.send_all([*export.players(self.match, placed=False), m.HandshakeEnd()])
        if self._reported_at is None:
            self._reported_at = self.match.steps
            self._owner.guests.append(self.out)

    def _obey(self, command: Command) -> None:
        match, owner = self.match, self._owner
        match command.word:
            case "PING":
                self.send(m.Pong())
            case "GETMAPS":
                self.send_all([m.MapsStart(), m.MapName(match.level.name), m.MapsEnd()])
            case "GETPLRS":
                self.send_all(export.players(match, placed=False))
            case "TRACE" | "FTRACE":
                self.out += rays.answer(match, None, command)
            case "MESSAGE":
                if owner.player:
                    player_commands.say(match, owner.player, command)
            case "SENDCTRLMSG":
                team = owner.player.team if owner.player else owner.team
                side = [p for p in match.players if p is owner.player or (match.team_scores and p.team == team)]
                control_messages.to_bots(side, command)
            case "" | "READY" | "PASSWORD" | "GETNAVS" | "GETINVS" | "QUIT" | "DISCONNECT":
                super()._obey(command)
            case word if word not in (*_DRAWING, "STARTPLRS", "ENDPLRS"):
                match.ignore(f"{word} on a program's control port", "a contestant may not change the match")
