"""This module defines a bot's settings: those that both sides of a fair match share, and those that are its own."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from msgspec import Meta

from bot.keys import SettingError, keys_of

Preset = Literal["default", "paper"]
Part = Literal["procedural", "recall", "semantic", "episodic", "weapons", "items", "enemy_fire", "contexts"]
"""A `Part` is a value of the key `without`: a memory, or a use of one, that membot++ can leave out."""
PARTS: tuple[Part, ...] = get_args(Part)
PART_NAMES = ("fighting", "dodging", "roles", "guns", "items", "enemy")
"""These are the names of membot++'s parts. Each is also a field of `Settings`."""
Defaults = TypeVar("Defaults")
_A_PART = "Give `learned`, `script` for marksman's rule, or `file.py:Class` for your own."


class NamedPart(str):
    """A `NamedPart` is the text that names a user's part of membot++, such as `mine.py:Guns`.

    It also carries `factory`, the loaded class that the text stands for.
    """

    __slots__ = ("factory",)
    factory: Callable[[Any], Any]

    def __new__(cls, text: str, factory: Callable[[Any], Any]) -> Self:
        named = super().__new__(cls, text)
        named.factory = factory
        return named

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)  # pickle only the text, since another process has not loaded the class


@dataclass(frozen=True)
class MatchSettings:
    """`MatchSettings` holds the settings that are the same for every bot in a fair match.

    Raises:
        SettingError: A value has the wrong type or is out of bounds.
    """

    # The server would read 0, for either of these, as the best aim.
    skill: Annotated[float, Meta(gt=0, le=7), "The server aims with this skill, which is above 0 and at most 7."] = 5
    accuracy: Annotated[
        float, Meta(gt=0, le=1), "The server aims with this accuracy, which is above 0 and at most 1."
    ] = 1
    lead: Annotated[bool, "With `true`, the server aims ahead of a moving target."] = True
    vision_time: Annotated[
        float, Meta(ge=0.1, le=2), "The server tells the bot what it sees at this interval, from 0.1 to 2 game seconds."
    ] = 0.25

    def __post_init__(self) -> None:
        for key in keys_of(self):
            if (value := key.read(key.default)) != key.default:
                object.__setattr__(self, key.name, value)


@dataclass(frozen=True)
class Settings(MatchSettings):
    """`Settings` holds everything that one bot is made with: the match's settings, and the bot's own.

    `preset` applies to rlbot, rlbot++, membot and randombot. `without` and the six parts apply to membot++.

    Attributes:
        tuning: The settings of the bot's memories that differ from their defaults, by dotted key, as in
            `{"procedural.rate": 0.1}`. The command `membot bots BOT` lists a bot's keys.
    """

    preset: Annotated[Preset, "With `paper`, the bot learns by the paper's own equations and parameters."] = "default"
    learning: Annotated[bool, "With `false`, the bot uses its memories and does not change them."] = True
    without: Annotated[tuple[Part, ...], "membot++ leaves out these memories, and scripts take their place."] = ()
    tuning: Mapping[str, Any] = field(default_factory=dict, hash=False)
    fighting: Annotated[str, f"This part of membot++ chooses the behaviour in a fight. {_A_PART}"] = "learned"
    dodging: Annotated[str, f"This part decides when to evade a projectile. {_A_PART}"] = "learned"
    roles: Annotated[str, f"This part chooses the role in capture the flag. {_A_PART}"] = "learned"
    guns: Annotated[str, f"This part chooses the gun and the aim. {_A_PART}"] = "learned"
    items: Annotated[str, f"This part says what items are worth and when they return. {_A_PART}"] = "learned"
    enemy: Annotated[str, f"This part predicts where a hidden enemy will appear. {_A_PART}"] = "learned"

    def tuned(self, name: str, defaults: Defaults) -> Defaults:
        """Return the settings of one memory, with the changes that `tuning` asks for.

        Args:
            name: The prefix of that memory's keys, such as `"procedural"` for `procedural.rate`.
            defaults: A dataclass with the memory's default settings. It is not changed.

        Returns:
            A copy of `defaults` with the values that `tuning` has under `name`.

        Raises:
            SettingError: One of those values has the wrong type or is out of bounds.
        """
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
