"""This module has the types of the configuration's keys, and the annotations that describe a key or give it a flag."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr

from mapdata.games import Game
from membot.files import expand_home


@dataclass(frozen=True)
class Help:
    """A `Help` annotation describes a key for the manual. A key that has only this annotation has no flag.

    Attributes:
        text: The key's meaning, in whole sentences.
        default: The default in words, where its value would not explain itself.
    """

    text: str
    default: str | None = None


@dataclass(frozen=True)
class Flag(Help):
    """A `Flag` annotation gives a key a flag of the same name. If the key holds several values, the flag may repeat.

    Attributes:
        metavar: The word that stands for the value in `--help`, or None for a flag that takes no value.
    """

    metavar: str | None = None


@dataclass(frozen=True)
class Argument(Flag):
    """An `Argument` annotation marks the key that takes a command's positional arguments."""


def flag(metavar: str | None, text: str, default: str | None = None) -> Flag:
    """Return a `Flag`, with the arguments in the order in which `--help` shows them."""
    return Flag(text, default, metavar)


def argument(metavar: str, text: str, default: str | None = None) -> Argument:
    """Return an `Argument`, with the arguments in the order in which `--help` shows them."""
    return Argument(text, default, metavar)


class Section(BaseModel):
    """A `Section` is an immutable group of keys, which refuses unknown keys and numbers that are not finite."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def split_address(address: str) -> tuple[str, int]:
    """Return the host and the port of an address written as HOST:PORT, or raise `ValueError`."""
    match = re.fullmatch(r"\[?([^\s\[\]/]+)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:3000")
    return match[1], int(match[2])


def world_name(name: str) -> str:
    """Check the name of a world, and return it. `stock` may be given in any letter case."""
    if not re.fullmatch(r"[\w-]{1,32}", name := name.strip()):
        raise ValueError("a world's name has up to 32 letters, digits, - and _, such as stock or B")
    return "stock" if name.lower() == "stock" else name


def _address(address: str) -> str:
    split_address(address)
    return address


def _weapon(key: str) -> str:
    from mapdata.catalogue import WEAPONS

    key = re.sub(r"[ -]", "_", key.strip().lower())
    if key not in WEAPONS:
        raise ValueError(f"there is no such weapon; choose from {', '.join(WEAPONS)}")
    return key


def _factors(value: object) -> object:
    """Accept the flag's form, WEAPON=FACTOR, as well as a mapping."""
    if not isinstance(value, str | list | tuple):
        return value
    pairs = [str(item).split("=") for item in ([value] if isinstance(value, str) else value)]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("write each as WEAPON=FACTOR, such as minigun=0.5")
    factors = {weapon.strip().lower(): factor for weapon, factor in pairs}
    if len(factors) < len(pairs):
        raise ValueError("a weapon is given twice; keep one")
    return factors


def _listed(value: object) -> object:
    """Accept one name in place of a list of one, and paths as names."""
    items = [value] if isinstance(value, str | Path) else value
    if not isinstance(items, list | tuple):
        return value
    return [str(item) if isinstance(item, Path) else item for item in items]


AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Text = Annotated[str, Field(min_length=1)]
Listed = BeforeValidator(_listed)
Names = Annotated[tuple[Text, ...], Listed]
File = Annotated[Path, AfterValidator(expand_home)]
Address = Annotated[str, AfterValidator(_address)]
Port = Annotated[int, Field(ge=1, le=65535)]
ListeningPort = Annotated[int, Field(ge=0, le=65535)]  # 0 takes any free port
_Seed = Annotated[int, Field(ge=0, lt=2**63)]
Positive = Annotated[float, Field(gt=0)]
Factors = Annotated[
    dict[Annotated[str, AfterValidator(_weapon)], Annotated[float, Field(ge=0, le=100)]], BeforeValidator(_factors)
]

# Several commands have these keys.
Seed = Annotated[_Seed, flag("S", "Seed the random number generators with this number.")]
Host = Annotated[Text, flag("ADDRESS", "Connect to the server at this address.")]
BotPort = Annotated[Port, flag("N", "Connect to this port, on which the server lets bots join.")]
ControlPort = Annotated[
    Port | None, flag("N", "Use this port as the server's control port, which manages the match.", "the bot port + 1")
]
Password = Annotated[
    SecretStr | None,
    flag("P", "Use this as the server's password. The environment variable MEMBOT_PASSWORD is a safer way to give it."),
]
ScaleDamage = Annotated[
    Factors,
    flag("WEAPON=FACTOR", "Multiply a weapon's damage in the arena by a factor from 0 to 100, as in minigun=0.5."),
]
GameName = Annotated[
    Game, AnyCase, flag("GAME", "Play this game: `deathmatch`, `team-deathmatch` or `capture-the-flag`.")
]
WorldName = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AfterValidator(world_name),
    flag(
        "NAME",
        "Play in this world. `stock` has the game's own weapons and items. Any other name, such as B, "
        "multiplies their damage, amounts and return times by random factors.",
    ),
]
