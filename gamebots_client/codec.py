"""Wire lines to typed messages and back, with no I/O."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from gamebots_client import commands, messages
from gamebots_client.wire import Command, Message, Ref, Rot, Vec

Line = TypeVar("Line", Message, Command)

_LARGEST_NUMBER = 1e12  # beyond it, and for NaN, a number is garbage
_MOST_NAMES_COUNTED = 200
_MOST_ARGUMENTS_CACHED = 2048
_split_arguments = re.compile(r"\} *\{").split
_UNSENDABLE = dict.fromkeys(map(ord, "{}\r\n\0"))  # the protocol has no escapes


def _read_float(text: str) -> float:
    if abs(number := float(text)) < _LARGEST_NUMBER:
        return number
    raise ValueError(text)


def _read_int(text: str) -> int:
    return int(_read_float(text))


def _read_vec(text: str) -> Vec:
    a, b, c = text.split(",")
    x, y, z = float(a), float(b), float(c)
    if abs(x) + abs(y) + abs(z) < _LARGEST_NUMBER:
        return x, y, z
    raise ValueError(text)


def _read_rot(text: str) -> Rot:
    pitch, yaw, roll = text.split(",")
    return int(pitch) & 0xFFFF, int(yaw) & 0xFFFF, int(roll) & 0xFFFF


def _read_bool(text: str) -> bool:
    return text[:1] not in "Ff0"  # a translated server says Falso or Faux, but has many words for true


def _write_text(text: str) -> str:
    return text.translate(_UNSENDABLE).encode("ascii", "replace").decode()


class _Form(NamedTuple):
    read: Callable[[str], Any]
    write: Callable[[Any], str]
    recurs: bool  # few different values, so worth caching


_FORMS: dict[object, _Form] = {
    str: _Form(str, _write_text, True),
    Ref: _Form(lambda text: "" if text == "None" else text, lambda ref: ref.translate(_UNSENDABLE) or "None", True),
    bool: _Form(_read_bool, lambda flag: "True" if flag else "False", True),
    int: _Form(_read_int, "%d".__mod__, True),
    float: _Form(_read_float, "%.2f".__mod__, False),
    Vec: _Form(_read_vec, lambda vec: "%.2f,%.2f,%.2f" % tuple(vec), False),  # noqa: UP031
    Rot: _Form(_read_rot, lambda rot: "%d,%d,%d" % tuple(rot), False),  # noqa: UP031
}
_FORMS |= {kind | None: form for kind, form in _FORMS.items()}  # type: ignore[operator]


@cache
def _layout(kind: type[Message | Command]) -> tuple[str, dict[str, tuple[str, _Form]]]:
    """The word of a message or command, and the field and form of each of its keys."""
    hints = get_type_hints(kind, include_extras=True)
    keys = zip(kind.__struct_encode_fields__, kind.__struct_fields__, strict=True)
    return str(kind.__struct_config__.tag), {key: (name, _FORMS[hints[name]]) for key, name in keys}


def encode(item: Message | Command) -> str:
    """The wire line, without its end. Braces and line ends are dropped from text, so text stays text."""
    line, keys = _layout(type(item))
    for key, (name, form) in keys.items():
        if (value := getattr(item, name)) is not None:
            line += f" {{{key} {form.write(value)}}}"
    return line


def _count(counter: Counter[str], name: str) -> None:
    name = name[:40]
    counter[name if name in counter or len(counter) < _MOST_NAMES_COUNTED else "(others)"] += 1


class _Arguments(dict[str, tuple[str, Any]]):
    """Maps `Key value` to its field and value for one kind of line, remembering those that recur."""

    def __init__(self, kind: type[Message | Command], unknown_keys: Counter[str]) -> None:
        self.word, self._keys = _layout(kind)
        self._unknown_keys = unknown_keys

    def __missing__(self, argument: str) -> tuple[str, Any]:
        key, _, text = argument.partition(" ")
        if key not in self._keys:
            _count(self._unknown_keys, f"{self.word} {key}")
            return "", None
        name, (read, _, recurs) = self._keys[key]
        result = name, read(text)
        if recurs:
            if len(self) >= _MOST_ARGUMENTS_CACHED:
                self.clear()
            self[argument] = result
        return result


class _Decoder(Generic[Line]):
    def __init__(self, kinds: list[type[Line]]) -> None:
        self.unknown_words: Counter[str] = Counter()
        self.unknown_keys: Counter[str] = Counter()
        self.broken_lines = 0
        self._kinds: dict[str, tuple[type[Line], _Arguments]] = {
            _layout(kind)[0]: (kind, _Arguments(kind, self.unknown_keys)) for kind in kinds
        }

    @property
    def skipped_lines(self) -> int:
        return self.broken_lines + self.unknown_words.total()

    def decode(self, line: str) -> Line | None:
        """The typed line, or None if it is blank, broken or of an unknown kind."""
        word, brace, rest = line.partition("{")
        word = word.strip()
        if word not in self._kinds:
            if word == "HELLO BOT":  # as older documents spell it
                return self.decode(line.replace(" ", "_", 1))
            if word or brace:
                _count(self.unknown_words, word.partition(" ")[0])
            return None
        kind, arguments = self._kinds[word]
        try:
            if not brace:
                return kind()
            rest = rest.rstrip()
            if rest[-1:] == "}":
                # Reversed, so that the first of two equal keys wins.
                values = dict(map(arguments.__getitem__, reversed(_split_arguments(rest[:-1]))))
                values.pop("", None)
                return kind(**values)
        except (ValueError, TypeError):  # a value that cannot be read; a required key that is missing
            pass
        self.broken_lines += 1
        return None


class Decoder(_Decoder[Message]):
    """Reads a server's lines. What it cannot use is counted and passed over."""

    def __init__(self) -> None:
        super().__init__([getattr(messages, name) for name in messages.__all__])


class CommandDecoder(_Decoder[Command]):
    """Reads the commands that a bot sent, as found in a recording."""

    def __init__(self) -> None:
        super().__init__([kind for kind in Command.__subclasses__() if kind.__module__ == commands.__name__])
