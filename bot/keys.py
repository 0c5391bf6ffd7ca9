"""A key is one setting of a bot that a user can give by name, as in `membot,procedural.rate=0.1`."""

import dataclasses
import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class SettingError(ValueError):
    """A `SettingError` reports a wrong key or value. Its message names the key and says what is expected."""


class Key(NamedTuple):
    """A `Key` describes one setting of a bot that a user can give by name.

    Attributes:
        name: The name that the user types, such as `procedural.rate`.
        kind: The type of the value. It must be one that msgspec can convert to, and `msgspec.Meta` may give it bounds.
        default: The value that applies when the key is not given.
        meaning: The description that the help and the manual show.
    """

    name: str
    kind: Any
    default: Any
    meaning: str = ""

    def read(self, value: Any) -> Any:
        """Convert a value to this key's type.

        Args:
            value: A Python value, or text as a user types it, with `+` between the items of a list.

        Raises:
            SettingError: The value has the wrong type or is out of bounds.
        """
        try:
            return _convert(value, self.kind)
        except ValueError as error:
            raise SettingError(f"{self.name}: {error}") from None


def keys_of(settings: Any, prefix: str = "") -> Iterator[Key]:
    """Yield a key for each field of a dataclass instance, with the field's present value as the default.

    The fields of a nested dataclass get dotted names, and `prefix` is put before every name. A key's description is the
    text in its field's annotation, as in `Annotated[float, "The learning rate."]`.
    """
    hints = _hints(settings.__class__)
    for field in dataclasses.fields(settings):
        name, kind, value = prefix + field.name, hints[field.name], getattr(settings, field.name)
        if dataclasses.is_dataclass(value):
            yield from keys_of(value, f"{name}.")
        else:
            yield Key(name, kind, value, next((each for each in _notes(kind) if isinstance(each, str)), ""))


def show(value: Any) -> str:
    """Return a value as the text that a user would type for it, which `Key.read` accepts."""
    if isinstance(value, tuple | list):
        return "+".join(map(show, value))
    return str(value).lower() if isinstance(value, bool) or value is None else str(value)


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _notes(kind: Any) -> tuple[Any, ...]:
    return get_args(kind)[1:] if get_origin(kind) is Annotated else ()


def _convert(value: Any, kind: Any) -> Any:
    bare = get_args(kind)[0] if _notes(kind) else kind
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's values become Python's
    if get_origin(bare) is tuple and isinstance(value, str | list | tuple):
        items = [item for item in re.split(r"(?<!\de)\+", value) if item.strip()] if isinstance(value, str) else value
        value = [_convert(item, get_args(bare)[0]) for item in items]
    elif isinstance(value, str) and bare is not str:
        value = re.sub(r"^([+-]?)\.", r"\g<1>0.", value.strip().lower())
        if get_origin(bare) is Literal:
            value = re.sub(r"[ -]", "_", value)
        value = None if value == "none" and type(None) in get_args(bare) else _TRUTHS.get(value, value)
    if get_origin(bare) is Literal and value not in get_args(bare):
        raise ValueError(f"choose from {', '.join(map(str, get_args(bare)))}")
    try:
        converted = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(re.sub(r"`|, got .*| - at .*", "", str(error)).replace("Expected", "expected")) from None
    if isinstance(converted, float) and math.isnan(converted):
        raise ValueError("expected a number")
    return converted
