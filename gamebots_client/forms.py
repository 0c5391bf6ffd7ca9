"""This module says how each type of value is read from the wire and written to it."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_type_hints

from gamebots_client.wire import Command, Message, Ref, Rot, Vec

_LARGEST_NUMBER = 1e12  # beyond it, and for NaN, a number is garbage
_UNSENDABLE = dict.fromkeys(map(ord, "{}\r\n\0"))  # the protocol has no escapes


class Form(NamedTuple):
    """A `Form` holds the ways to read and write one type of value.

    Attributes:
        read: A function that reads the value in any spelling, or raises `ValueError`.
        spelling: The format with which the `%` operator writes the value.
        plain: A function that turns the value into what `spelling` takes.
        usual: A regular expression with one group, which matches the spelling that the server normally uses.
        json: The format that writes that group as a JSON value.
    """

    read: Callable[[str], Any]
    spelling: str
    plain: Callable[[Any], object]
    usual: str
    json: str


def _read_float(text: str) -> float:
    if abs(number := float(text)) < _LARGEST_NUMBER:
        return number
    raise ValueError(text)


def _read_int(text: str) -> int:
    return int(_read_float(text))


def _read_triple(read: Callable[[str], float]) -> Callable[[str], tuple[float, float, float]]:
    def read_triple(text: str) -> tuple[float, float, float]:
        a, b, c = text.split(",")
        return read(a), read(b), read(c)

    return read_triple


def _read_bool(text: str) -> bool:
    return text[:1] not in "Ff0"  # a translated server says Falso or Faux, but has many words for true


def _read_ref(text: str) -> str:
    return "" if text == "None" else text


@lru_cache(maxsize=256)  # the same few ids come again and again
def _write_ref(ref: str) -> str:
    return ref.translate(_UNSENDABLE) or "None"


@lru_cache(maxsize=256)
def sendable_text(text: str) -> str:
    """Return text as a line can hold it: with no braces or line ends, and with `?` for what is not ASCII."""
    return text.translate(_UNSENDABLE).encode("ascii", "replace").decode()


_TEXT = r'([^{}"\\]*+)'
_NUMBER = r"[-.0-9]{1,12}+"
_TRIPLE = f"({_NUMBER},{_NUMBER},{_NUMBER})"
_FORMS: dict[object, Form] = {
    str: Form(str, "%s", sendable_text, _TEXT, '"%s"'),
    Ref: Form(_read_ref, "%s", _write_ref, f"(?:None|{_TEXT})", '"%s"'),
    bool: Form(_read_bool, "%s", bool, "(False|True|false)", '"%s"'),
    int: Form(_read_int, "%.0f", float, f"({_NUMBER})", "%s"),
    float: Form(_read_float, "%.2f", float, f"({_NUMBER})", "%s"),
    Vec: Form(_read_triple(_read_float), "%.2f,%.2f,%.2f", tuple, _TRIPLE, "[%s]"),
    Rot: Form(_read_triple(_read_int), "%.0f,%.0f,%.0f", tuple, _TRIPLE, "[%s]"),
}
_FORMS |= {kind | None: form for kind, form in _FORMS.items()}  # type: ignore[operator]


@cache
def layout(kind: type[Message | Command]) -> tuple[str, dict[str, tuple[str, Form]]]:
    """Return the first word of a message or command, and for each of its keys the field's name and `Form`."""
    hints = get_type_hints(kind, include_extras=True)
    keys = zip(kind.__struct_encode_fields__, kind.__struct_fields__, strict=True)
    return str(kind.__struct_config__.tag), {key: (name, _FORMS[hints[name]]) for key, name in keys}
