"""This module writes the observer port's lines, where they differ from those of the player's own connection."""

import re

from arena.equipment.weapons import WEAPONS
from arena.ports import batches, export, teams
from arena.ports.command import Command
from arena.world import perception
from arena.world.contestant import Contestant, Pawn
from arena.world.match import Match
from gamebots_client import Decoder, Message, encode
from gamebots_client import messages as m
from mapdata import catalogue

_UNCHANGED = frozenset(
    "SPW DAM HIT KIL CWP BMP WAL FAL LAND VCH VMS VMT CTRLMSG JOIN LEFT PAUSED RESUMED NFO GAMERESTART".split()  # noqa: SIM905
)
_KEYS_NOT_SENT = re.compile(r" \{(?:AmountSec|Distance) [^}]*\}")


def action_of(command: Command) -> Message | None:
    """Return the message that tells observers of a bot's command, if any. The command need not have had an effect."""
    match command.word:
        case "SHOOT":
            return m.StartedShooting(command.flag("alt"))
        case "STOPSHOOT":
            return m.StoppedShooting(alt=False)
        case "JUMP":
            return m.Jumped(command.flag("doublejump"))
        case "COMBO":
            return m.ComboAsked(command.text("type") if command.text("type").replace(".", "").isalnum() else "")
    return None


class Events:
    """`Events` picks the events out of a player's own lines, and gives them in the observer port's form."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._decode = Decoder().decode
        self._equipping = False  # a new body is being given its weapons, for which an observer gets no IPK

    def translate(self, player: Contestant, lines: list[str]) -> list[str]:
        """Return the lines that an observer gets for these lines of the followed player."""
        events = []
        for line in lines:
            word = line.partition(" ")[0]
            if word in ("SPW", "CWP"):
                self._equipping = word == "SPW"
            if word in _UNCHANGED:
                events.append(line)
            elif word in ("IPK", "HRP", "HRN"):
                if not (self._equipping or line.startswith(f"HRN {{Source {player.id}}}")):
                    events.append(_KEYS_NOT_SENT.sub("", line))
            elif word == "THROWN":
                events.append(word)
            elif word in ("AIN", "DIE"):
                events += self._with_details(player, line)
        return events

    def _with_details(self, player: Contestant, line: str) -> list[str]:
        match self._decode(line):
            case m.Died() as death:  # an observer also gets a KIL, as for any other player's death
                body = f"{self._match.level.name}.GBxPawn"
                return [line, encode(m.Killed(player.id, body, death.killer))]
            case m.InventoryAdded() as added if weapon := catalogue.weapon_by_class(added.type):
                facts = export.item_class(catalogue.PICKUPS[weapon.key])
                ammunition = facts.pri_initial_amount, facts.pri_max_amount
                ammunition2 = facts.sec_initial_amount, facts.sec_max_amount
                details = facts.sniping, facts.melee, *ammunition, *ammunition2
                return [encode(m.InventoryAdded(added.id, added.type, added.pickup_type, *details))]
        return [line]


def self_line(match: Match, player: Contestant) -> str:
    """Return the observer port's SLF line. Its Id is the observer's own, and tells a client that this is the arena."""
    start = f"SLF {{Id SELF_{match.level.name}.{export.MUTATOR}Observer}} "
    if player.pawn:
        return start + batches.self_line(match, player.pawn).split("} ", 1)[1]
    return start + (
        f"{{BotId {player.id}}} {{Rotation 0,0,0}} {{Location 0.00,0.00,0.00}} {{Velocity 0.00,0.00,0.00}} "
        f"{{Name {player.name}}} {{Team {player.team}}}"
    )


def part(match: Match, pawn: Pawn, name: str, *, marked: bool, projectiles: bool) -> list[str]:
    """Return the part of a batch that CONF calls `self`, `see` or `special`. If `marked`, its lists have markers."""
    lines = []
    if name == "self":
        lines, lists = [self_line(match, pawn.player)], {"MYINV": _carried(match, pawn)}
    elif name == "see":
        lists = _seen(match, pawn, projectiles)
    else:
        lists = {"FLG": teams.flag_lines(match, pawn), "BOM": [], "DOM": []}
    for word, listed in lists.items():
        lines += [f"S{word}", *listed, f"E{word}"] if marked else listed
    return lines


def _carried(match: Match, pawn: Pawn) -> list[str]:
    gun = pawn.gun
    weapons = [WEAPONS[key] for key in gun.carried]
    carried = [m.Carried(gun.id_of(each), each.facts.weapon_class, *gun.rounds_of(each)) for each in weapons]
    for key, rounds in gun.ammo.items():
        if key in WEAPONS and key not in gun.carried:  # ammunition that was found before its weapon
            ammo_class = WEAPONS[key].facts.ammo.ammo_class
            carried.append(m.Carried(f"{match.level.name}.{ammo_class.partition('.')[2]}", ammo_class, amount=rounds))
    return [*map(encode, carried)]


def _seen(match: Match, pawn: Pawn, projectiles: bool) -> dict[str, list[str]]:
    """Return the lines of what a pawn sees, by their first word.

    On this port, players are seen only inside the view cone, as everything else is, and their weapons are named by id.
    """
    eye, view = pawn.eye, pawn.view
    lists: dict[str, list[str]] = {word: [] for word in ("PLR", "INV", "NAV", "MOV", "PRJ", "VEH")}
    for other in match.pawns:
        inside = other is not pawn and perception.in_cone(pawn, other.body.location)
        if inside and perception.can_see(match, pawn, view, other):
            lists["PLR"].append(batches.player_line(match, other, other.gun.id_of(other.gun.weapon)))
    lists["NAV"] += batches.see_items(match, pawn, eye, view, lists["INV"])
    lists["NAV"] += batches.see_movers(match, pawn, eye, view, lists["MOV"])
    for projectile in match.projectiles if projectiles else ():
        if perception.in_view(match, eye, view, projectile.location):
            lists["PRJ"].append(batches.projectile_line(match, pawn, projectile))
    return lists
