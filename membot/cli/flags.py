"""This module makes a command's flags from its section of the configuration's schema."""

import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_origin

import typer

from membot.config.fields import Argument, Flag, Help, Section, flag
from membot.config.file import KeyPath
from membot.config.schema import Config, load_config, password_from_environment
from membot.errors import UsageError
from membot.logs import configure_logging


class Option(NamedTuple):
    """An `Option` is one key of the configuration, as the command line and the manual show it.

    Attributes:
        key: The names that lead to the key, such as `("play", "port")`.
        help: The key's description.
        default: The value that it has if it is not given.
        several: Whether it holds several values, so that its flag may be repeated.
    """

    key: KeyPath
    help: Help
    default: Any = None
    several: bool = False

    @property
    def name(self) -> str:
        """Return the key's name, without its section."""
        return str(self.key[-1])

    @property
    def flag(self) -> str:
        """Return the flag as it is typed, such as `--watch-port`."""
        return "--" + self.name.replace("_", "-")

    @property
    def shown_default(self) -> str:
        """Return the default as help shows it, which is empty if there is nothing to say."""
        if self.help.default or self.default is False or self.default in (None, (), {}):
            return self.help.default or ""
        return ", ".join(map(str, self.default)) if isinstance(self.default, tuple) else str(self.default)


def options_of(section: type[Section], *parent: str) -> Iterator[Option]:
    """Yield the described keys of a section. `parent` names the section within the configuration."""
    for name, field in section.model_fields.items():
        for mark in [each for each in field.metadata if isinstance(each, Help)][-1:]:
            several = get_origin(field.annotation) in (tuple, dict)
            yield Option((*parent, field.alias or name), mark, field.default, several)


_CONFIG = Option(("config",), flag("FILE", "Read settings from this YAML file. Flags override it."))
_PRESET = Option(
    ("settings", "preset"),
    flag("default|paper", "With `paper`, the learners use the equations and parameters of Wang et al. (2012)."),
)


def with_flags(
    command: Callable[[Config], None],
    shared: tuple[str, ...],
    needs_fixed_hash_seed: Callable[[Config], bool] | None = None,
) -> Callable[..., None]:
    """Wrap a command in a function whose signature tells typer its flags.

    Args:
        command: A function that takes the configuration, and has the name of its section.
        shared: The names of the flags that the command takes from outside its own section.
        needs_fixed_hash_seed: If this returns True for the configuration, the process restarts with a fixed hash seed.
    """
    section: Any = Config.model_fields[command.__name__].annotation
    outside = {option.name: option for option in (_PRESET, *options_of(Config), _CONFIG)}
    own = [option for option in options_of(section, command.__name__) if isinstance(option.help, Flag)]
    options = [*own, *(outside[name] for name in (*shared, "log_format", "config"))]

    def run(**given: Any) -> None:
        flags: dict[Any, Any] = {}
        for option in options:
            *section, name = option.key
            (flags.setdefault(section[0], {}) if section else flags)[name] = _value(option, given[option.name])
        config = load_config(file := flags.pop("config"), **flags)
        if needs_fixed_hash_seed and needs_fixed_hash_seed(config) and _can_restart(command.__name__, file):
            from membot.replay.hashing import restart_with_fixed_seed

            restart_with_fixed_seed()
        configure_logging(config.log_format, config.log_level)
        command(config)

    run.__doc__ = command.__doc__
    run.__signature__ = inspect.Signature(list(map(_parameter, options)))  # type: ignore[attr-defined]
    return run


def _can_restart(name: str, config_file: str | None) -> bool:
    """Return whether this process was started for the command, and can reread its configuration (a pipe cannot be)."""
    return sys.argv[1:2] == [name] and (config_file is None or Path(config_file).is_file())


def _parameter(option: Option) -> inspect.Parameter:
    """Return typer's parameter for a key. Values stay text for the schema, and in a list so that repeats are seen."""
    mark = option.help
    assert isinstance(mark, Flag)
    text = mark.text + " The flag may be repeated." * (option.several and not isinstance(mark, Argument))
    text += f" [default: {option.shown_default}]" if option.shown_default else ""
    shown: dict[str, Any] = {"metavar": mark.metavar, "help": text, "show_default": False}
    annotation: Any
    if isinstance(mark, Argument):
        annotation = Annotated[list[str] | None if option.several else str | None, typer.Argument(**shown)]
    else:
        annotation = Annotated[list[str] | None if mark.metavar else bool | None, typer.Option(option.flag, **shown)]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _value(option: Option, given: Any) -> Any:
    """Return a flag's value, or None if it was not given, so that the configuration file's value applies."""
    if not given:
        return password_from_environment() if option.name == "password" else None
    if option.several or not isinstance(given, list):
        return given
    if len(given) > 1:
        raise UsageError(f"{option.flag} is given {len(given)} times, and takes one value. Keep one.")
    return given[0]
