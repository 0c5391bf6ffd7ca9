"""This module words the cause and the cure of a wrong key or value in the configuration.

A message never quotes the value, because that could be a misplaced password.
"""

import re
from dataclasses import fields
from typing import Any, get_args

from pydantic_core import ErrorDetails

from mapdata.yaml_nodes import unknown_key_cure
from membot.config.fields import Section
from membot.config.file import KeyPath


def explain(fault: ErrorDetails) -> str:
    """Return one of pydantic's validation errors in the words of somebody who is editing a YAML file."""
    if fault["type"] in ("model_type", "dict_type"):
        return "expected `key: value` lines, indented under it"
    if fault["type"] == "tuple_type":
        return "expected a list, each item on a line that starts with `- `"
    if fault["type"] == "missing":
        return "this key is needed; add it"
    return re.sub(r"^Value error, |^(Input|String|Tuple|Value) |, unable to .*| after validation.*", "", fault["msg"])


def suggest(config: type[Section], where: KeyPath) -> str:
    """Return the message for an unknown key, with the section in which it belongs or the key that was likely meant."""
    model: Any = config
    for part in where[:-1]:
        model = get_args(model)[0] if isinstance(part, int) else _keys(model)[part]
    sections = {name: kind for name, kind in _keys(config).items() if _keys(kind)}
    if homes := [f"`{name}:`" for name, section in sections.items() if where[-1] in _keys(section)]:
        return f"unknown key; it belongs under {' or '.join(homes)}"
    if "." in str(where[-1]):
        return f"unknown key; a bot's own keys follow its name, as in membot,{where[-1]}=VALUE"
    return f"unknown key; {unknown_key_cure(str(where[-1]), _keys(model))}"


def _keys(model: Any) -> dict[str, Any]:
    """Return the type of each key of a section, or nothing if `model` is not a section."""
    from bot import Settings

    if model is Any:  # the schema's stand-in for Settings
        return {field.name: field.type for field in fields(Settings)}
    is_section = isinstance(model, type) and issubclass(model, Section)
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()} if is_section else {}
