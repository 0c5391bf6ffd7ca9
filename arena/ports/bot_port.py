"""This module has the arena's side of one connection to the bot port. It does no I/O."""

from typing import NamedTuple

from arena.combat.damage import HUMAN_SAFE_FALL_SPEED
from arena.play import spawning
from arena.ports import export, observer_lines, rays, teams
from arena.ports.body_commands import BODY_COMMANDS
from arena.ports.command import Command
from arena.ports.connection import Connection
from arena.ports.player_commands import PLAYER_COMMANDS, clean_name, confirm_settings, set_manual_spawn
from arena.world import physics
from arena.world.contestant import Contestant
from arena.world.match import Match
from gamebots_client import Vec
from gamebots_client import messages as m
from mapdata.body import JUMP_SPEED, RUN_SPEED


class BuiltIn(NamedTuple):
    """A `BuiltIn` holds ADDBOT's settings for a bot that stands in for one of the game's own, overriding its INIT."""

    name: str
    skill: float
    location: Vec | None
    rotation: Vec
    team: int = 0


class BotConnection(Connection):
    """A `BotConnection` is the arena's side of one connection to the bot port. It does no I/O.

    Get one from `Arena.connect`. Pass the bot's commands to `receive`, and get the server's lines from `take`.

    Args:
        match: The match that the bot may join.
        full: Whether to tell the client that the server is full, and close.
        built_in: The name, skill, place and team of a bot that stands in for one of the game's own, which override
            those of its `INIT`. Leave it out for an ordinary bot.

    Attributes:
        player: The bot's player in the match, or None until it has sent `INIT`.
        built_in: The settings that override the bot's `INIT`, if it stands in for one of the game's own.
        human: Whether a person will drive the player. Set this before `INIT`.
        team: The team that overrides the one in `INIT`, if any. Set this before `INIT`.
        guests: The waiting lines of each control connection that belongs to this bot's program.
    """

    def __init__(self, match: Match, *, full: bool = False, built_in: BuiltIn | None = None) -> None:
        super().__init__(match)
        self.player: Contestant | None = None
        self.built_in = built_in
        self.human = False
        self.team: int | None = None
        self.guests: list[list[str]] = []
        self.send(m.HelloBot(server_full=full or None))
        self.closed = full

    def take(self) -> list[str]:
        return self.player.take() if self.player else super().take()

    def close(self) -> None:
        """Remove the bot from the match, and close the connection."""
        if self.player and not self.closed:
            self.match.leave(self.player)
        super().close()

    def _export(self) -> None:
        if self.player is None:
            messages = list(export.handshake(self.match, for_control=False))
            self.send_all(messages)
            if self.match.rules.fair_play:
                self.description = messages

    def _obey(self, command: Command) -> None:
        match, player, word = self.match, self.player, command.word
        pawn = player.pawn if player else None
        if handler := BODY_COMMANDS.get(word):
            if pawn and not match.over:
                if pawn.player.observers and (action := observer_lines.action_of(command)):
                    pawn.player.announce(action)
                handler(match, pawn, command)
        elif word == "PING":
            self.send(m.Pong(match.time))
        elif word in ("TRACE", "FTRACE"):
            if pawn or word == "TRACE":
                self.out += rays.answer(match, pawn, command)
        elif word == "INIT":
            if player is None:
                self._join(command)
        elif player_handler := PLAYER_COMMANDS.get(word):
            if player:
                player_handler(match, player, command)
        else:
            super()._obey(command)

    def _join(self, command: Command) -> None:
        match, built_in = self.match, self.built_in
        skill, accuracy = command.number("desiredskill"), command.number("desiredaccuracy")
        name, location, rotation = command.text("name"), command.given_vector("location"), command.rotator("rotation")
        team = int(command.number("team")) if self.team is None else self.team
        if built_in:
            name, skill, location, rotation, team = built_in
        player = self.player = Contestant(
            match.new_id("GBxBot" if built_in else "ObservedPlayer" if self.human else "ObservedRemoteBot"),
            clean_name(name) or "Player",
            self.out,
            self.guests,
            built_in=built_in is not None,
            human=self.human,
            team=teams.team_for_joiner(match, team),
            skill=skill if 0 < skill <= 7 else 7.0,
            accuracy=accuracy if 0 < accuracy <= 1 else 1.0,
            leads=command.flag("shouldleadtarget"),
            auto_pickup=not command.flag("autopickupoff"),
            auto_trace=command.flag("autotrace"),
        )
        set_manual_spawn(match, player, command.flag("manualspawn"))
        if fair := match.rules.fair_play:
            player.skill, player.accuracy, player.leads = fair.skill, fair.accuracy, fair.lead
            player.vision_time, location, rotation = fair.vision_time, None, (0, 0, 0)
            self.description = self.description or list(export.handshake(match, for_control=False))
        if player.auto_trace:
            player.rays = dict(rays.DEFAULT_RAYS)
        match.join(player)
        confirm_settings(match, player)
        self.send(_initialised(player))
        if player.auto_spawn or location or command.text("rotation"):
            spawning.spawn(match, player, location, rotation)


def _initialised(player: Contestant) -> m.Initialised:
    return m.Initialised(
        player.id,
        health_start=100,
        health_full=100,
        health_max=199,
        adrenaline_max=100,
        shield_strength_max=150,
        max_multi_jump=1,
        damage_scaling=1.0,
        ground_speed=RUN_SPEED,
        water_speed=220.0,
        air_speed=RUN_SPEED,
        ladder_speed=200.0,
        accel_rate=physics.ACCELERATION,
        jump_z=JUMP_SPEED,
        multi_jump_boost=25,
        max_fall_speed=HUMAN_SAFE_FALL_SPEED,
        dodge_speed_factor=physics.DODGE_SPEED / RUN_SPEED,
        dodge_speed_z=physics.DODGE_SPEED_Z,
        air_control=physics.AIR_CONTROL,
    )
