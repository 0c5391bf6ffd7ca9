"""This module writes the command or the call with which a user can play a comparison again."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bot import Settings
from membot.comparison.analysis.results import Comparison
from membot.config.compare import CompareConfig
from membot.text import join_words

SETTINGS_FILE = "settings.yaml"
_ALWAYS_GIVEN = ("against", "runs", "trials", "seed")  # so that a change of their defaults changes nothing


class Reproduction(NamedTuple):
    """A `Reproduction` is the report's instruction for playing a comparison again.

    Attributes:
        text: The command, or the Python call.
        remark: A sentence on what to expect from it, or on what must be filled in.
        config: The content of `SETTINGS_FILE`, if the command needs that file.
    """

    text: str
    remark: str
    config: str = ""


def reproduction(comparison: Comparison) -> Reproduction:
    """Return the command that plays a comparison again, or a Python call if a bot was given as a Python object.

    Settings that have no flag go in a file in the results folder, which the command names.
    """
    usual = CompareConfig().model_dump(mode="json")
    options = {
        key: value
        for key, value in comparison.settings["compare"].items()
        if key != "bots" and value is not None and (key in _ALWAYS_GIVEN or value != usual.get(key))
    }
    plain = json.loads(json.dumps(asdict(Settings())))
    shared = {key: value for key, value in comparison.settings["settings"].items() if value != plain.get(key)}
    bots = comparison.settings["compare"]["bots"]
    if comparison.from_python:
        remark = f"No command can name {join_words(comparison.from_python)}, given from Python. Fill in each `...`."
        return Reproduction(_call(bots, options, shared, comparison.from_python), remark)
    words = ["membot", "compare", *bots]
    for key, value in options.items():
        flag = f"--{key.replace('_', '-')}"
        words += [flag] if value is True else [word for each in _flag_values(key, value) for word in (flag, each)]
    if "preset" in shared:
        words += ["--preset", shared.pop("preset")]
    if shared:
        words += ["--config", Path(comparison.folder or "", SETTINGS_FILE).as_posix()]
    config = yaml.safe_dump({"settings": shared}, sort_keys=False) if shared else ""
    return Reproduction(" ".join(map(_quoted, words)), _remark(comparison), config)


def _remark(comparison: Comparison) -> str:
    runs = (run for match in comparison.matches for run in match.runs)
    if comparison.settings["compare"]["server"] or any(run.conditions for run in runs):
        return "Runs that keep to the clock do not repeat exactly, so expect scores within the intervals."
    return "With the same files and these versions, this gives the same outcomes."


def _flag_values(key: str, value: Any) -> Iterator[str]:
    if key == "damage_schedule":
        yield from (f"{each['trial']}:{','.join(_flag_values('', each['scale_damage']))}" for each in value)
    elif key == "schedule":
        yield from (f"{trial}:{name}={each}" for trial, change in value.items() for name, each in change.items())
    elif isinstance(value, dict):
        yield from (f"{name}={','.join(_flag_values('', each))}" for name, each in value.items())
    else:
        yield from map(str, value if isinstance(value, list) else [value])


def _quoted(word: str) -> str:
    """Quote a word for a shell. Single quotes are the last resort, since Windows' shell does not know them."""
    if re.fullmatch(r"[\w+.,:/=-]+", word):
        return word
    return f'"{word}"' if re.fullmatch(r"(?:[\w+.,:/={}()*~' -]|\\(?=\w))+", word) else shlex.quote(word)


def _call(bots: list[str], options: dict[str, Any], shared: dict[str, Any], from_python: list[str]) -> str:
    def written(given: list[str] | str) -> str:
        texts = [given] if isinstance(given, str) else given
        if not set(texts) & set(from_python):
            return repr(given)
        return "{" + ", ".join(f"{text!r}: {'...' if text in from_python else repr(text)}" for text in texts) + "}"

    arguments = [written(bots)]
    arguments += [f"{key}={written(value) if key == 'against' else repr(value)}" for key, value in options.items()]
    return f"membot.compare({', '.join(arguments + ([f'settings={shared!r}'] if shared else []))})"
