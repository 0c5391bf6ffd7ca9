"""What can be set about a bot: what both sides of a fair match share, and what is one bot's own."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from msgspec import Meta

from bot.keys import SettingError, keys_of

Preset = Literal["default", "paper"]
Part = Literal["procedural", "recall", "semantic", "episodic", "weapons", "items", "enemy_fire", "contexts"]
PARTS: tuple[Part, ...] = get_args(Part)
PART_NAMES = ("fighting", "dodging", "roles", "guns", "items", "enemy")
"""The parts of membot++. Each is a field of Settings."""
Defaults = TypeVar("Defaults")
_A_PART = "`learned`, `script` for marksman's rule, or `file.py:Class` for a part of your own."


class NamedPart(str):
    """The text that names a user's part, as in `guns=mine.py:Guns`, together with the class that it stands for."""

    __slots__ = ("factory",)
    factory: Callable[[Any], Any]

    def __new__(cls, text: str, factory: Callable[[Any], Any]) -> Self:
        named = super().__new__(cls, text)
        named.factory = factory
        return named

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)  # a copy is the text alone, since only its own process has loaded the class


@dataclass(frozen=True)
class MatchSettings:
    """What every bot in a fair match shares. A wrong value raises SettingError."""

    # The server would read 0, for either of these, as the best aim.
    skill: Annotated[float, Meta(gt=0, le=7), "The server's aiming skill, above 0 and up to 7."] = 5
    accuracy: Annotated[float, Meta(gt=0, le=1), "The server's aiming accuracy, above 0 and up to 1."] = 1
    lead: Annotated[bool, "Aim ahead of a moving target."] = True
    vision_time: Annotated[float, Meta(ge=0.1, le=2), "Game seconds between batches, from 0.1 to 2."] = 0.25

    def __post_init__(self) -> None:
        for key in keys_of(self):
            if (value := key.read(key.default)) != key.default:
                object.__setattr__(self, key.name, value)


@dataclass(frozen=True)
class Settings(MatchSettings):
    """All that one bot is made with: the match's settings, and its own."""

    preset: Annotated[Preset, "`paper` takes the paper's own equations and parameters."] = "default"
    learning: Annotated[bool, "With `false`, the bot uses its memories and does not change them."] = True
    without: Annotated[tuple[Part, ...], "Memories that membot++ does without. Scripts take their place."] = ()
    tuning: Mapping[str, Any] = field(default_factory=dict, hash=False)  # its memories' settings, by dotted name
    fighting: Annotated[str, f"How membot++ behaves in a fight: {_A_PART}"] = "learned"
    dodging: Annotated[str, f"When membot++ evades a projectile: {_A_PART}"] = "learned"
    roles: Annotated[str, f"Its role in capture the flag: {_A_PART}"] = "learned"
    guns: Annotated[str, f"Its gun and aim: {_A_PART}"] = "learned"
    items: Annotated[str, f"What items are worth to it, and when they return: {_A_PART}"] = "learned"
    enemy: Annotated[str, f"Where it expects a hidden enemy: {_A_PART}"] = "learned"

    def tuned(self, name: str, defaults: Defaults) -> Defaults:
        """A memory's settings, which are a dataclass, with the values that `tuning` has under `name`."""
        given: Any = defaults
        changes = {}
        for each in dataclasses.fields(given):
            if dataclasses.is_dataclass(inner := getattr(given, each.name)):
                changes[each.name] = self.tuned(f"{name}.{each.name}", inner)
        for key in keys_of(defaults, f"{name}."):
            if key.name in self.tuning and key.name.rpartition(".")[0] == name:
                changes[key.name.rpartition(".")[2]] = key.read(self.tuning[key.name])
        try:
            changed: Defaults = dataclasses.replace(given, **changes)
        except ValueError as error:
            raise SettingError(f"{name}: {error}") from None
        return changed
