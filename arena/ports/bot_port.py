"""One connection to the bot port. No I/O."""

from typing import NamedTuple

from arena.combat.damage import SAFE_FALL_SPEED
from arena.play import spawning, steering
from arena.ports import batches, export, rays
from arena.ports.body_commands import BODY_COMMANDS
from arena.ports.command import Command, to_flag, to_number
from arena.ports.connection import Connection
from arena.world import perception, physics
from arena.world.contestant import Contestant
from arena.world.match import Match
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.body import JUMP_SPEED, RUN_SPEED
from mapdata.catalogue import pickup_by_class

_LONGEST_NAME = 200
_NO_BRACES = str.maketrans("{}", "__")


class BuiltIn(NamedTuple):
    """ADDBOT's wishes for a bot that stands in for one of the game's own. They override its INIT."""

    name: str
    skill: float
    location: Vec | None
    rotation: Vec


class BotConnection(Connection):
    def __init__(self, match: Match, *, full: bool = False, built_in: BuiltIn | None = None) -> None:
        super().__init__(match)
        self.player: Contestant | None = None
        self.built_in = built_in
        self.send(m.HelloBot(server_full=full or None))
        self.closed = full

    def close(self) -> None:
        if self.player and not self.closed:
            self.match.leave(self.player)
        super().close()

    def _export(self) -> None:
        if self.player is None:
            self.send_all(export.handshake(self.match, for_control=False))

    def _obey(self, command: Command) -> None:
        match, player, word = self.match, self.player, command.word
        pawn = player.pawn if player else None
        if handler := BODY_COMMANDS.get(word):
            if pawn and not match.over:
                handler(match, pawn, command)
        elif word == "PING":
            self.send(m.Pong(match.time))
        elif word == "TRACE" or (word == "FTRACE" and pawn):
            self.out += rays.answer(match, pawn, command)
        elif word == "INIT" and player is None:
            self._join(command)
        elif player is None or not self._obey_player(player, command):
            super()._obey(command)

    def _obey_player(self, player: Contestant, command: Command) -> bool:
        """Returns whether it knew the command."""
        match command.word:
            case "CONF":
                configure(self.match, player, command)
            case "SETNAME":
                player.name = _name(command.text("name")) or player.name
            case "RESPAWN":
                location, rotation = command.given_vector("startlocation"), command.rotator("startrotation")
                spawning.respawn(self.match, player, location, rotation)
            case "MESSAGE":
                say(self.match, player, command)
            case "ADDRAY":
                rays.add(player, command)
            case "REMOVERAY":
                rays.remove(player, command)
            case "GETITC":
                if pickup := pickup_by_class(command.text("type")):
                    self.send(export.item_class(pickup))
            case _:
                return False
        return True

    def _join(self, command: Command) -> None:
        match, built_in = self.match, self.built_in
        skill, accuracy = command.number("desiredskill"), command.number("desiredaccuracy")
        name, location, rotation = command.text("name"), command.given_vector("location"), command.rotator("rotation")
        if built_in:
            name, skill, location, rotation = built_in
        player = self.player = Contestant(
            match.new_id("GBxBot" if built_in else "ObservedRemoteBot"),
            _name(name) or "Player",
            self.out,
            built_in=built_in is not None,
            skill=skill if 0 < skill <= 7 else 7.0,
            accuracy=accuracy if 0 < accuracy <= 1 else 1.0,
            leads=command.flag("shouldleadtarget"),
            auto_spawn=not command.flag("manualspawn"),
            auto_pickup=not command.flag("autopickupoff"),
            auto_trace=command.flag("autotrace"),
        )
        if player.auto_trace:
            player.rays = dict(rays.DEFAULT_RAYS)
        match.join(player)
        _confirm_settings(match, player)
        self.send(_initialised(player))
        if player.auto_spawn or location or command.text("rotation"):
            spawning.spawn(match, player, location, rotation)


def configure(match: Match, player: Contestant, command: Command) -> None:
    """CONF, the one command whose keys are case-sensitive."""
    for key, value in command.arguments:
        match key:
            case "Name":
                player.name = _name(value)
            case "AutoTrace":
                player.auto_trace = to_flag(value)
            case "ManualSpawn":
                player.auto_spawn = not to_flag(value)
            case "AutoPickupOff":
                player.auto_pickup = not to_flag(value)
            case "SynchronousOff":
                player.synchronous = not to_flag(value)
            case "SyncNavPointsOff":
                player.sees_nav_points = not to_flag(value)
            case "Invulnerable" if match.rules.allow_cheats:
                player.invulnerable = to_flag(value)
            case "VisionTime" if 0.05 <= to_number(value) <= 2:
                player.vision_time = to_number(value)
    _confirm_settings(match, player)


def say(match: Match, speaker: Contestant | None, command: Command) -> None:
    """MESSAGE from a bot, or from the control port. With no Id and without Global it goes nowhere."""
    text = command.text("text").translate(_NO_BRACES)
    origin = (speaker.id, speaker.name, False) if speaker else ("", "ControlServer", True)
    for player in match.players if text else ():
        if command.text("id"):
            if player.id == command.text("id"):
                player.out.append(encode(m.TeamChat(*origin, f"Private:{text}")))
        elif command.flag("global") and player is not speaker:
            player.out.append(encode(m.Chat(*origin, text)))


def _name(text: str) -> str:
    """The game passes names on uncleaned. Here a name cannot forge a line in another player's stream."""
    return "".join(c if " " <= c <= "~" else "?" for c in text[:_LONGEST_NAME].translate(_NO_BRACES))


def _confirm_settings(match: Match, player: Contestant) -> None:
    settings = m.Configured(
        f"{player.id}_CONFCH",
        player.id,
        manual_spawn=not player.auto_spawn,
        auto_trace=player.auto_trace,
        invulnerable=player.invulnerable,
        name=player.name,
        speed_multiplier=1.0,
        rotation_rate=(steering.PITCH_RATE, steering.YAW_RATE, 2048),
        vision_time=player.vision_time,
        loc_update_multiplier=batches.UPDATES_PER_BATCH,
        synchronous_off=not player.synchronous,
        auto_pickup_off=not player.auto_pickup,
        sync_navpoints=player.sees_nav_points,
        vision_fov=perception.CONE_DEGREES,
    )
    for out in [player.out] if player.built_in else [player.out, *match.watchers]:
        out.append(encode(settings))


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
        max_fall_speed=SAFE_FALL_SPEED / 1.1,  # the figure for humans
        dodge_speed_factor=physics.DODGE_SPEED / RUN_SPEED,
        dodge_speed_z=physics.DODGE_SPEED_Z,
        air_control=physics.AIR_CONTROL,
    )
