"""This module carries out the commands that need a player, who may be dead or alive."""

from collections.abc import Callable

from arena.play import spawning
from arena.ports import batches, cheats, control_messages, export, rays, teams
from arena.ports.command import Command, to_flag, to_number
from arena.rules import CONE_DEGREES
from arena.world.contestant import STOCK_ROTATION_RATE, Contestant
from arena.world.match import Match
from gamebots_client import encode
from gamebots_client import messages as m
from mapdata.body import RUN_SPEED

_LONGEST_NAME = 200
_NO_BRACES = str.maketrans("{}", "__")
_DRAWING = {"ShowDebug": "show_debug", "ShowFocalPoint": "show_focal_point", "DrawTraceLines": "draw_trace_lines"}


def configure(match: Match, player: Contestant, command: Command) -> None:
    """Carry out CONF, which is the one command whose keys are case-sensitive."""
    for key, value in command.arguments:
        match key:
            case "Name":
                player.name = clean_name(value)
            case "AutoTrace":
                player.auto_trace = to_flag(value)
            case "ManualSpawn":
                set_manual_spawn(match, player, to_flag(value))
            case "AutoPickupOff":
                player.auto_pickup = not to_flag(value)
            case "SynchronousOff":
                player.synchronous = not to_flag(value)
            case "SyncNavPointsOff":
                player.sees_nav_points = not to_flag(value)
            case "Invulnerable":
                player.invulnerable = to_flag(value) and cheats.allowed(match, "CONF Invulnerable")
            case "VisionTime":
                if 0.05 <= to_number(value) <= 2 and not match.rules.fair_play:
                    player.vision_time = to_number(value)
            case "SpeedMultiplier":
                _set_speed(match, player, to_number(value))
            case "RotationRate":
                _set_rotation_rate(match, player, command)
            case _ if key in _DRAWING:
                player.drawing[_DRAWING[key]] = to_flag(value)
            case _ if key != "Id":
                match.ignore(f"CONF {key}", "there is no such key; those of CONF are case-sensitive")
    confirm_settings(match, player)


def say(match: Match, speaker: Contestant | None, command: Command) -> None:
    """Carry out MESSAGE from a bot, or from the control port if `speaker` is None.

    With neither Id nor Global, the text goes to the team in TeamIndex, which is red by default.
    """
    text = command.text("text").translate(_NO_BRACES)
    origin = (speaker.id, speaker.name, False) if speaker else ("", "ControlServer", True)
    if not text:
        return
    others = [player for player in match.players if player is not speaker]
    if addressee := command.text("id"):
        line, hearers = encode(m.TeamChat(*origin, f"Private:{text}")), [p for p in match.players if p.id == addressee]
    elif command.flag("global"):
        line, hearers = encode(m.Chat(*origin, text)), others
    else:
        team = int(command.number("teamindex"))
        line, hearers = encode(m.TeamChat(*origin, text)), [p for p in others if match.team_scores and p.team == team]
    for player in hearers:
        player.out.append(line)


def clean_name(text: str) -> str:
    """Return a name that cannot forge a line in another player's stream. The real game does not clean names."""
    return "".join(c if " " <= c <= "~" else "?" for c in text[:_LONGEST_NAME].translate(_NO_BRACES))


def confirm_settings(match: Match, player: Contestant) -> None:
    """Send CONFCH, with a player's settings, to that player and to the control connections."""
    settings = m.Configured(
        f"{player.id}_CONFCH",
        player.id,
        manual_spawn=player.asks_to_spawn,
        auto_trace=player.auto_trace,
        invulnerable=player.invulnerable,
        name=player.name,
        speed_multiplier=player.run_speed / RUN_SPEED,
        rotation_rate=player.rotation_rate,
        vision_time=player.vision_time,
        loc_update_multiplier=batches.UPDATES_PER_BATCH,
        synchronous_off=not player.synchronous,
        auto_pickup_off=not player.auto_pickup,
        sync_navpoints=player.sees_nav_points,
        vision_fov=CONE_DEGREES,
        **player.drawing,
    )
    for out in [player.out] if player.built_in else [player.out, *match.control_outputs]:
        out.append(encode(settings))


def set_manual_spawn(match: Match, player: Contestant, wanted: bool) -> None:
    """Apply the setting ManualSpawn.

    In a fair match the player still spawns automatically, since it could otherwise avoid losing by staying dead.
    """
    player.asks_to_spawn = wanted
    player.auto_spawn = not wanted or match.rules.fair_play is not None
    if wanted and player.pawn:
        player.pawn.asked_for = True


def respawn(match: Match, player: Contestant, command: Command) -> None:
    """Carry out RESPAWN.

    In a fair match the game chooses the place. A bot that asked for ManualSpawn has been given a body already, so its
    first RESPAWN of each life does nothing.
    """
    if not match.rules.fair_play:
        spawning.respawn(match, player, command.given_vector("startlocation"), command.rotator("startrotation"))
        return
    if not (player.asks_to_spawn and player.pawn and not player.pawn.asked_for):
        spawning.respawn(match, player, None, (0, 0, 0))
    if player.pawn:
        player.pawn.asked_for = True


def _set_speed(match: Match, player: Contestant, multiplier: float) -> None:
    """Set a player's running speed. As with turning, anyone may be slower than normal, but to be faster is a cheat."""
    if 0.1 <= multiplier <= 2 and (multiplier <= 1 or cheats.allowed(match, "CONF SpeedMultiplier above 1")):
        player.run_speed = multiplier * RUN_SPEED
        if player.pawn:
            player.pawn.speed = player.run_speed


def _set_rotation_rate(match: Match, player: Contestant, command: Command) -> None:
    pitch, yaw, roll = (abs(int(rate)) for rate in command.rotator("rotationrate"))
    fair = pitch <= STOCK_ROTATION_RATE[0] and yaw <= STOCK_ROTATION_RATE[1]
    if (pitch or yaw or roll) and (fair or cheats.allowed(match, "CONF RotationRate above the stock rate")):
        player.rotation_rate = pitch, yaw, roll


def _set_name(match: Match, player: Contestant, command: Command) -> None:
    player.name = clean_name(command.text("name")) or player.name


def _describe_class(match: Match, player: Contestant, command: Command) -> None:
    if described := export.described_class(command.text("type")):
        player.out.append(encode(described))
    else:
        match.ignore(f"GETITC {command.text('type')}", "the arena has no such pickup")


def _pause(match: Match, player: Contestant, command: Command) -> None:
    if cheats.allowed(match, "PAUSE on the bot port"):
        cheats.pause(match, command)


PLAYER_COMMANDS: dict[str, Callable[[Match, Contestant, Command], object]] = {
    "CONF": configure,
    "SETNAME": _set_name,
    "RESPAWN": respawn,
    "SETSKIN": lambda match, player, _: spawning.respawn(match, player, None, (0, 0, 0)),  # a new skin needs a new body
    "CHANGETEAM": teams.change_team,
    "MESSAGE": say,
    "SENDCTRLMSG": control_messages.from_bot,
    "ADDRAY": lambda _, player, command: rays.add(player, command),
    "REMOVERAY": lambda _, player, command: rays.remove(player, command),
    "GETITC": _describe_class,
    "PAUSE": _pause,
}
