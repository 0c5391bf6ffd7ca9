"""This module carries out SENDCTRLMSG, by which bots and control connections send each other a CTRLMSG."""

from collections.abc import Iterable

from arena.ports.command import Command
from arena.world.contestant import Contestant
from arena.world.match import Match

_OPTIONAL_KEYS = [f"P{kind}{number}" for kind in "SIFB" for number in (1, 2, 3)]
_WITHOUT_DELIMITERS = str.maketrans("{}\n", "__ ")


def from_bot(match: Match, player: Contestant, command: Command) -> None:
    """Pass a bot's message to every control connection, except those that belong to another side's programs."""
    guests = (out for each in match.players if each is player or each.is_mate_of(player) for out in each.guests)
    line = _line(command)
    for out in [*match.control_outputs, *guests]:
        out.append(line)


def to_bots(players: Iterable[Contestant], command: Command) -> None:
    """Pass a control connection's message to all these players if it has SendAll, or else to the one with its BotId."""
    line = _line(command)
    for player in players:
        if not player.built_in and (command.flag("sendall") or player.id == command.text("botid")):
            player.out.append(line)


def _line(command: Command) -> str:
    """Return the CTRLMSG line. As in the game, each value is passed on as text, and an empty one is left out."""
    keys = ["Type", *(key for key in _OPTIONAL_KEYS if command.text(key.lower()))]
    return "CTRLMSG " + " ".join(
        f"{{{key} {command.text(key.lower()).translate(_WITHOUT_DELIMITERS)}}}" for key in keys
    )
