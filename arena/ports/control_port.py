"""This module has the arena's side of one connection to the control port. It does no I/O."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from arena.combat import damage
from arena.play import spawning
from arena.ports import batches, cheats, control_messages, export, player_commands, rays, teams
from arena.ports.bot_port import BotConnection, BuiltIn
from arena.ports.command import Command
from arena.ports.connection import Connection
from arena.world.contestant import Contestant
from arena.world.match import Match
from gamebots_client import encode
from gamebots_client import messages as m

SLOWEST, FASTEST = 0.1, 50.0
_STREAM_STEPS, _QUIET_STEPS = 2, 20  # the steps between two reports, with and without the players
_DEFAULT_SKILL = 4.0
_LONGEST_NAME = 20


class Host(Protocol):
    """A `Host` is the server around an arena, which alone can change the map or add a bot."""

    @property
    def maps(self) -> Sequence[str]:
        """These are the names of the maps that the server can load."""

    @property
    def bots(self) -> Sequence[BotConnection]:
        """These are the open connections to the bot port."""

    def change_map(self, name: str) -> None:
        """Load the map with this name, which ends every connection."""

    def add_bot(self, settings: BuiltIn) -> None:
        """Add a bot that stands in for one of the game's own."""


class ControlConnection(Connection):
    """A `ControlConnection` reports every player to its client, and obeys commands that manage the match."""

    def __init__(self, match: Match, host: Host) -> None:
        super().__init__(match)
        self._host = host
        self._watching = False
        self._streaming = True
        self._lists = {False: True, True: True}  # whether it lists remote bots, and built-in ones
        self._steps_to_report = 0
        self.send(m.HelloControl())

    def step(self) -> None:
        self._steps_to_report -= 1
        if not self._watching or self._steps_to_report > 0:
            return
        match = self.match
        self._steps_to_report = _STREAM_STEPS if self._streaming else _QUIET_STEPS
        self.send(m.Alive(match.time))
        if self._streaming:
            self.send(m.BatchStart(match.time))
            self.out += batches.scores(match)
            self.send_all(teams.placed_flags(match))
            self.send_all(export.placed_player(player) for player in match.players if self._lists[player.built_in])
            self.send(m.BatchEnd(match.time))

    def close(self) -> None:
        self.match.control_outputs = [out for out in self.match.control_outputs if out is not self.out]
        self._watching = False
        super().close()

    def _export(self) -> None:
        self.send_all(export.handshake(self.match, for_control=True))
        if not self._watching:
            self._watching = True
            self.match.control_outputs.append(self.out)

    def _obey(self, command: Command) -> None:
        match command.word:
            case "PING":
                self.send(m.Pong())
            case "ADDBOT":
                self._add_bot(command)
            case "KICK" | "KILL" | "RESPAWN" | "CONF" | "ADDINV" | "CHATRR" | "CHANGETEAM":
                if player := self.match.find(command.text("id")):
                    self._act_on(player, command)
            case "SPAWNACTOR":
                cheats.spawn_actor(self.match, command)
            case "CHATTR":
                self.match.ignore("CHATTR on the control port", "there the game knows it only as CHATRR")
            case "GETMAPS":
                self.send_all([m.MapsStart(), *map(m.MapName, self._host.maps), m.MapsEnd()])
            case "CHANGEMAP":
                if command.text("mapname") in self._host.maps:
                    self._host.change_map(command.text("mapname"))
            case "CONFGAME":
                self._configure_game(command)
            case "SETGAMESPEED":
                if command.text("speed"):
                    self.match.speed = min(max(command.number("speed"), SLOWEST), FASTEST)
            case "PAUSE":
                cheats.pause(self.match, command)
            case "STARTPLRS":
                for built_in, key in ((False, "gbbots"), (True, "unrealbots")):
                    if command.text(key):
                        self._lists[built_in] = command.flag(key)
                self._streaming, self._steps_to_report = True, 0
            case "ENDPLRS":
                self._streaming = False
            case "GETPLRS":
                self.send_all(export.players(self.match, placed=True))
            case "MESSAGE":
                player_commands.say(self.match, None, command)
            case "SENDCTRLMSG":
                control_messages.to_bots(self.match.players, command)
            case "TRACE" | "FTRACE":
                self.out += rays.answer(self.match, None, command)
            case _:
                super()._obey(command)

    def _add_bot(self, command: Command) -> None:
        taken = {player.name for player in self.match.players}
        taken |= {connection.built_in.name for connection in self._host.bots if connection.built_in}
        name = command.text("name")[:_LONGEST_NAME].replace(" ", "_")
        if not name or name in taken:
            name = next(spare for n in range(1, len(taken) + 2) if (spare := f"Bot{n}") not in taken)
        skill = command.number("skill")
        place = command.given_vector("startlocation"), command.rotator("startrotation")
        self._host.add_bot(
            BuiltIn(name, skill if 0 < skill <= 7 else _DEFAULT_SKILL, *place, int(command.number("team")))
        )

    def _act_on(self, player: Contestant, command: Command) -> None:
        match, word, pawn = self.match, command.word, player.pawn
        if word == "RESPAWN":
            player_commands.respawn(match, player, command)
        elif word == "CONF" and not player.built_in:
            player_commands.configure(match, player, command)
        elif word == "CHANGETEAM":
            if not player.built_in and (answer := teams.change_team(match, player, command)):
                for out in match.control_outputs:
                    out.append(encode(m.TeamChanged(player.id, answer.success, answer.desired_team)))
        elif pawn and word == "ADDINV" and not player.built_in:
            cheats.add_inventory(match, pawn, command)
        elif pawn and word == "CHATRR":
            cheats.change_attributes(match, pawn, command)
        elif pawn and (word == "KILL" or (word == "KICK" and player.built_in)):
            damage.kill(match, pawn, None, damage.REMOVED)
        if word == "KICK":
            connection = next(c for c in self._host.bots if c.player is player)
            connection.send(m.Finished())
            connection.close()

    def _configure_game(self, command: Command) -> None:
        match = self.match
        if command.flag("restart") and not match.over:
            spawning.restart(match)
        if command.text("weaponstay"):
            match.rules = replace(match.rules, weapon_stay=command.flag("weaponstay"))
        if command.number("goalscore") >= 1:
            match.rules = replace(match.rules, goal_score=int(command.number("goalscore")))
        if command.number("timelimit") >= 1:
            match.rules = replace(match.rules, time_limit=int(command.number("timelimit")))
