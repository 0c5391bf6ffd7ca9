"""This module has the schema of all settings. A key has the name of its flag, and a flag overrides the file."""

import os
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, ValidationError

from membot.config.compare import CompareConfig
from membot.config.faults import explain, suggest
from membot.config.fields import AnyCase, Help, Section, flag
from membot.config.file import Document, KeyPath, read_document
from membot.config.sections import (
    ArenaConfig,
    BotsConfig,
    DoctorConfig,
    DuelConfig,
    MapConfig,
    MemoryConfig,
    ObserveConfig,
    PlayConfig,
    ReplayConfig,
    SurveyConfig,
)
from membot.errors import UsageError
from membot.logs import LogFormat, LogLevel

if TYPE_CHECKING:
    from bot import Settings
else:
    Settings = Any  # it checks itself, and importing it here would slow `--help`


class Config(Section):
    """A `Config` holds the checked settings of every command, as `load_config` returns them.

    The manual's page "Flags and keys" describes each key of each section.

    Attributes:
        log_format: The form of the log, `console` or `json`.
        log_level: The least severe level of event that is logged.
        overwrite: Whether output that exists already may be replaced.
        settings: The `Settings` that apply to each bot that does not give its own.
        compare: The keys of `membot compare`.
        duel: The keys of `membot duel`.
        play: The keys of `membot play`.
        arena: The keys of `membot arena`.
        observe: The keys of `membot observe`.
        replay: The keys of `membot replay`.
        memory: The keys of `membot memory`.
        doctor: The keys of `membot doctor`.
        bots: The keys of `membot bots`.
        survey: The keys of `membot survey`.
        map: The keys of `membot map`.
    """

    log_format: Annotated[
        LogFormat, AnyCase, flag("console|json", "Write the log as readable text, or as one JSON object a line.")
    ] = "console"
    log_level: Annotated[
        LogLevel, AnyCase, Help("Log the events of this level and above: `debug`, `info`, `warning` or `error`.")
    ] = "info"
    overwrite: Annotated[bool, flag(None, "Replace output that exists already.")] = False
    settings: Settings
    compare: CompareConfig = Field(default_factory=CompareConfig)
    duel: DuelConfig = Field(default_factory=DuelConfig)
    play: PlayConfig = Field(default_factory=PlayConfig)
    arena: ArenaConfig = Field(default_factory=ArenaConfig)
    observe: ObserveConfig = Field(default_factory=ObserveConfig)
    replay: ReplayConfig = Field(default_factory=ReplayConfig)
    memory: MemoryConfig = Field(default_factory=MemoryConfig)
    doctor: DoctorConfig = Field(default_factory=DoctorConfig)
    bots: BotsConfig = Field(default_factory=BotsConfig)
    survey: SurveyConfig = Field(default_factory=SurveyConfig)
    map: MapConfig = Field(default_factory=MapConfig)

    _flagged: set[KeyPath]

    def is_flagged(self, *key: str) -> bool:
        """Return whether a key, such as `"replay", "memory"`, was given as a flag and not by the file."""
        return key in self._flagged


def load_config(path: str | Path | None = None, **flags: Any) -> Config:
    """Read and check a configuration file, and override its values with `flags`.

    An example is `load_config("study.yaml", overwrite=True, play={"port": 3010})`.

    Args:
        path: The YAML file. With None, the keys that `flags` leaves out have their defaults.
        **flags: Top-level keys with their values, and sections with a dictionary of their keys. A value of None counts
            as not given.

    Returns:
        The settings of every command.

    Raises:
        UsageError: The file cannot be read, or keys or values are wrong. The message lists every mistake with its line.
    """
    document = read_document(Path(path)) if path is not None else Document()
    flagged = _apply_flags(document.values, flags)
    settings, faults = _read_settings(document.values.get("settings", {}))
    try:
        config = Config.model_validate(document.values | {"settings": settings})
    except ValidationError as error:
        for fault in error.errors():
            where = tuple(part for part in fault["loc"] if part != "[key]")
            faults.append((where, suggest(Config, where) if fault["type"] == "extra_forbidden" else explain(fault)))
    for where, text in faults:
        if where[:1] in flagged or where[:2] in flagged:
            key, *rest = where if where[:1] in flagged else where[1:]
            name = " ".join([f"--{key}".replace("_", "-"), *(part for part in rest if isinstance(part, str))])
            document.faults.append((0, f"{name}: {text}"))
        else:
            document.add_fault(where, text)
    if document.faults:
        texts = [text for _, text in sorted(document.faults)]
        raise UsageError(texts[0] if len(texts) == 1 else "\n  ".join([f"{len(texts)} settings are wrong:", *texts]))
    config._flagged = flagged
    return config


def password_of(section: Any) -> str | None:
    """Return the password to send to a server: the section's own, or else that in the variable MEMBOT_PASSWORD.

    It is plain text, so never put it in a message.
    """
    return str(section.password.get_secret_value()) if section.password else password_from_environment()


def password_from_environment() -> str | None:
    """Return the value of MEMBOT_PASSWORD, or None if that variable is unset or empty."""
    return os.environ.get("MEMBOT_PASSWORD") or None


def _apply_flags(values: dict[str, Any], flags: Mapping[str, Any]) -> set[KeyPath]:
    """Put the flags that were given into `values`, and return their keys."""
    flagged: set[KeyPath] = set()
    for key, given in flags.items():
        given = asdict(given) if is_dataclass(given) and not isinstance(given, type) else given
        if isinstance(given, Mapping):
            given = {name: value for name, value in given.items() if value is not None}
            if isinstance(values.setdefault(key, {}), dict):
                values[key] |= given
                flagged |= {(key, name) for name in given}
        elif given is not None:
            values[key] = given
            flagged.add((key,))
    return flagged


def _read_settings(values: object) -> tuple[Settings, list[tuple[KeyPath, str]]]:
    """Return the `Settings` that the section `settings` gives, and the key and message of each mistake in it."""
    from bot import Settings
    from bot.keys import SettingError, keys_of

    if not isinstance(values, dict):
        return Settings(), [(("settings",), "expected `key: value` lines, indented under it")]
    keys, read = {key.name: key for key in keys_of(Settings())}, {}
    faults: list[tuple[KeyPath, str]] = []
    for name, value in values.items():
        if name not in keys:
            faults.append((("settings", name), suggest(Config, ("settings", name))))
            continue
        try:
            read[name] = keys[name].read(value)
        except SettingError as error:
            faults.append((("settings", name), str(error).removeprefix(f"{name}: ")))
    return Settings(**read), faults
