"""This module finds the keys that a bot takes after its name, reads their values, and refuses unknown keys."""

import ast
import inspect
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import bot as bot_package
from bot import Bot, Settings
from bot.keys import Key, SettingError, keys_of
from membot.bots.sources import BotFactory
from membot.errors import UsageError

TRAINED = Path(bot_package.__file__).parent / "builtin" / "trained"
REQUIRED = inspect.Parameter.empty
_SIMPLE_KINDS = {"str": str, "bool": bool, "int": int, "float": float}

LABEL = Key("label", str, "", "Results show the bot under this name. By default it is the text as given.")
MEMORY = Key("memory", str, "", "Start from this memory file. `compare` and `arena` only read it.")
TRAINED_KEY = Key("trained", bool, False, "Start from the trained memory that comes with MemBot.")
LEARNING = next(key for key in keys_of(Settings()) if key.name == "learning")
COMMON = (LABEL, MEMORY, TRAINED_KEY, LEARNING)


def class_of(factory: BotFactory) -> type[Bot] | None:
    """Return the `Bot` class that a factory is or wraps, or None if the factory is a plain function."""
    maker = inspect.unwrap(factory)
    maker = maker.func if isinstance(maker, partial) else maker
    return maker if isinstance(maker, type) and issubclass(maker, Bot) else None


def setting_keys(factory: BotFactory, settings: Settings) -> list[Key]:
    """Return the keys of a built-in bot, or of a class that extends one."""
    return maker.setting_keys(settings) if (maker := class_of(factory)) else []


def keyword_keys(factory: BotFactory) -> list[Key]:
    """Return a key for each keyword of a class's `__init__`, or of a function, besides `seed` and `settings`."""
    return [
        Key(name, parameter.annotation, parameter.default, "This is a keyword of the bot's own code.")
        for name, parameter in inspect.signature(factory).parameters.items()
        if name not in ("seed", "settings")
        and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    ]


def takes_any_keyword(factory: BotFactory) -> bool:
    """Return whether a class or function has a `**kwargs` parameter."""
    return any(each.kind is each.VAR_KEYWORD for each in inspect.signature(factory).parameters.values())


def read_keyword(key: Key, value: Any) -> Any:
    """Convert text to the type that the keyword's annotation or default suggests, or else as a Python literal."""
    if not isinstance(value, str):
        return value
    kinds = _kinds_in(key.kind) or {type(key.default).__name__} & {"str", "bool"}
    if value.lower() == "none" and "None" in kinds:
        return None
    if len(kinds := kinds - {"None"}) == 1 and (kind := _SIMPLE_KINDS.get(next(iter(kinds)))):
        return key._replace(kind=kind).read(value)
    if "bool" in kinds and value.lower() in ("yes", "no", "on", "off"):
        return key._replace(kind=bool).read(value)
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(value.capitalize() if value.lower() in ("true", "false", "none") else value)
    if isinstance(key.default, int | float) and "str" not in kinds:
        raise SettingError(f"{key.name}: expected a number")
    if value.lower() in ("yes", "no", "on", "off") and "str" not in kinds:
        raise SettingError(
            f"{key.name}: `{value}` could be a truth value or text. Write true or false, or annotate the keyword"
        )
    return value


def _kinds_in(annotation: Any) -> set[str]:
    """Return the names of the types that an annotation allows, whether it is text or has been evaluated."""
    if annotation in (REQUIRED, None):
        return set()
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"\btyping\.|\s", "", text).replace("NoneType", "None")
    text = re.sub(r"^Annotated\[([^,]*),.*\]$", r"\1", text)
    if union := re.fullmatch(r"(Optional|Union)\[(.*)\]", text):
        text = union[2].replace(",", "|") + ("|None" if union[1] == "Optional" else "")
    return {"str"} if re.match(r"Literal\[['\"]", text) else set(text.split("|")) - {"Any", "object"}


def find_key(name: str, keys: Iterable[Key]) -> Key | None:
    """Return the key that has this name, or else one that has it in another letter case, or else None."""
    by_name = {key.name: key for key in keys}
    return by_name.get(name) or next((key for key in by_name.values() if key.name.lower() == name.lower()), None)


def unknown_key(bot: str, name: str, keys: Iterable[Key], shared: Mapping[str, Any]) -> UsageError:
    """Return the error for a key that a bot does not take. `shared` has the settings that both sides share."""
    names = [key.name for key in keys]
    if name in shared:
        return UsageError(f"Both sides of a fair match share `{name}`. Set it under `settings:` in a --config file.")
    close = get_close_matches(name, names, 1) or [each for each in names if each.endswith(f".{name}")]
    guess = f" Did you mean `{close[0]}`?" if close else ""
    return UsageError(f"The key `{name}` does nothing for {bot}.{guess} Its keys are: {', '.join(names)}.")
