"""SENDCTRLMSG, by which a bot writes to the control connections and they write to bots. It arrives as CTRLMSG."""

from collections.abc import Iterable

from arena.ports.command import Command
from arena.world.contestant import Contestant
from arena.world.match import Match

_OPTIONAL_KEYS = [f"P{kind}{number}" for kind in "SIFB" for number in (1, 2, 3)]
_NO_FORGING = str.maketrans("{}\n", "__ ")


def from_bot(match: Match, player: Contestant, command: Command) -> None:
    """Passes a bot's message to every control connection, except to those of another side's programs."""
    guests = (out for each in match.players if each is player or each.is_mate_of(player) for out in each.guests)
    line = _line(command)
    for out in [*match.watchers, *guests]:
        out.append(line)


def to_bots(players: Iterable[Contestant], command: Command) -> None:
    """Passes a control connection's message to all of these players with SendAll, or else to the one with BotId."""
    line = _line(command)
    for player in players:
        if not player.built_in and (command.flag("sendall") or player.id == command.text("botid")):
            player.out.append(line)


def _line(command: Command) -> str:
    """The game passes each value on as the text that it was sent, and leaves out an empty one."""
    keys = ["Type", *(key for key in _OPTIONAL_KEYS if command.text(key.lower()))]
    return "CTRLMSG " + " ".join(f"{{{key} {command.text(key.lower()).translate(_NO_FORGING)}}}" for key in keys)
