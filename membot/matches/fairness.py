"""This module finds the settings that all players of a run share, and checks them on a live server.

The arena imposes those settings on every player. A live server cannot, so there each bot's requests are checked.
"""

from collections.abc import Sequence
from dataclasses import fields

import structlog

from arena.ports.command import Command
from arena.world.contestant import STOCK_ROTATION_RATE
from bot import Bot, MatchSettings
from membot.bots.sources import MadeBot
from membot.bots.spec import BotSpec, SettingsLike, as_settings
from membot.errors import UsageError
from membot.logs import ensure_logging

_ROUNDING = 0.0051  # a number on the wire has two decimals
_UNFAIR_COMMANDS = ("ADDINV", "CHATTR", "CHANGETEAM", "PAUSE", "GETINVS", "GETNAVS")


def shared_settings(specs: Sequence[BotSpec], given: SettingsLike = None) -> MatchSettings:
    """Return the settings of a match between these bots, or raise `UsageError` if the bots disagree about them.

    They are the `given` ones, or else those of the specs. A bot object's own settings count only if every player is a
    bot object.
    """
    deciding = [spec for spec in specs if not isinstance(spec.source, MadeBot)] or specs
    shared, *others = [spec.settings for spec in deciding] if given is None else [as_settings(given)]
    for other in others:
        if difference := _difference(other, shared):
            raise UsageError(f"Both sides of a fair match share their settings, but one has {difference}.")
    return shared


def warn_if_overruled(spec: BotSpec, shared: MatchSettings) -> None:
    """Log a warning if a bot object was made with other settings than those that the arena will impose."""
    if isinstance(spec.source, MadeBot) and (difference := _difference(spec.settings, shared)):
        ensure_logging("console", "info")
        structlog.get_logger().warning("the match's settings are imposed", bot=spec.label, asked=difference)


def refuse_other_settings(bot: Bot, label: str, shared: MatchSettings) -> None:
    """Raise `UsageError` if the bot would ask a live server for other settings than the shared ones."""
    if difference := _difference(bot.settings, shared):
        raise UsageError(
            f"{label} asks for {difference}, and a live server would grant it. "
            "Have it pass `settings` unchanged to super().__init__, or change the setting for both sides."
        )


def is_unfair(line: str, shared: MatchSettings) -> bool:
    """Return whether a live server that obeyed this command would give its sender a better body or view than others."""
    command = Command(line)
    match command.word:
        case "CONF":
            vision_time = command.number("visiontime") if command.text("visiontime") else shared.vision_time
            pitch, yaw, _ = command.rotator("rotationrate")
            return (
                abs(vision_time - shared.vision_time) > _ROUNDING
                or command.number("speedmultiplier") > 1
                or abs(pitch) > STOCK_ROTATION_RATE[0]
                or abs(yaw) > STOCK_ROTATION_RATE[1]
                or command.flag("invulnerable")
                or command.flag("manualspawn")
            )
        case "RESPAWN":
            return bool(command.text("startlocation"))
        case "TRACE" | "ADDRAY":
            return command.flag("traceactors")
        case "CHECKREACH":  # the answer gives the place of any player, seen or not
            return "RemoteBot" in command.text("target")
    return command.word in _UNFAIR_COMMANDS


def _difference(own: MatchSettings, shared: MatchSettings) -> str:
    """Describe the first setting that differs, as in `skill 7 in place of 5`. The text is empty if none does."""
    for field in fields(MatchSettings):
        if (asked := getattr(own, field.name)) != (common := getattr(shared, field.name)):
            asked, common = (each if isinstance(each, bool) else f"{each:g}" for each in (asked, common))
            return f"{field.name} {asked} in place of {common}"
    return ""
