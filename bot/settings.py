"""What can be set about a bot: what both sides of a fair match share, and what is one bot's own."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar, get_args

from msgspec import Meta

from bot.keys import SettingError, keys_of

Preset = Literal["default", "paper"]
Part = Literal["procedural", "recall", "semantic", "episodic", "weapons", "items", "enemy_fire", "contexts"]
PARTS: tuple[Part, ...] = get_args(Part)
Defaults = TypeVar("Defaults")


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
    without: Annotated[tuple[Part, ...], "Parts of membot++ to leave out."] = ()
    tuning: Mapping[str, Any] = field(default_factory=dict, hash=False)  # its memories' settings, by dotted name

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
