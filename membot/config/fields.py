"""What the sections of the configuration are made of: the types of their keys, and the mark that gives one a flag."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr


@dataclass(frozen=True)
class Help:
    """A key's meaning, for the manual. A key marked with this has no flag."""

    text: str
    default: str | None = None  # in words, where the value would not explain itself


@dataclass(frozen=True)
class Flag(Help):
    """Gives a key a flag of the same name. A key that holds several values takes its flag several times."""

    metavar: str | None = None  # None for a switch


@dataclass(frozen=True)
class Argument(Flag):
    """The key that takes a command's words without a flag."""


def flag(metavar: str | None, text: str, default: str | None = None) -> Flag:
    return Flag(text, default, metavar)


def argument(metavar: str, text: str, default: str | None = None) -> Argument:
    return Argument(text, default, metavar)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def split_address(address: str) -> tuple[str, int]:
    """The host and port of HOST:PORT."""
    match = re.fullmatch(r"\[?([^\s\[\]/]+)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:3000")
    return match[1], int(match[2])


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
File = Annotated[Path, AfterValidator(Path.expanduser)]
Address = Annotated[str, AfterValidator(_address)]
Port = Annotated[int, Field(ge=1, le=65535)]
ListeningPort = Annotated[int, Field(ge=0, le=65535)]  # 0 takes any free port
_Seed = Annotated[int, Field(ge=0, lt=2**63)]
Positive = Annotated[float, Field(gt=0)]
Factors = Annotated[
    dict[Annotated[str, AfterValidator(_weapon)], Annotated[float, Field(ge=0, le=100)]], BeforeValidator(_factors)
]

# Keys that several commands have.
Seed = Annotated[_Seed, flag("S", "The source of all chance.")]
Host = Annotated[Text, flag("ADDRESS", "The server's address.")]
BotPort = Annotated[Port, flag("N", "The server's bot port.")]
ControlPort = Annotated[Port | None, flag("N", "The server's control port.", "the bot port + 1")]
Password = Annotated[SecretStr | None, flag("P", "The server's password; MEMBOT_PASSWORD may give it.")]
ScaleDamage = Annotated[Factors, flag("WEAPON=FACTOR", "Multiply a weapon's damage in the arena by 0 to 100.")]
