"""The codec turns lines of the protocol into typed messages and commands, and back. It does no I/O."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

import msgspec

from gamebots_client import commands, messages
from gamebots_client.forms import layout
from gamebots_client.wire import Command, Message

Line = TypeVar("Line", Message, Command)

_MOST_NAMES_COUNTED = 200
_SHAPES_PER_WORD = 4
_MOST_KEYS_IN_SHAPE = 32  # longer lines come only in the handshake, and are not worth a pattern
_MOST_LINES_REMEMBERED = 4096
_LONGEST_LINE_REMEMBERED = 500
# Lines that begin with one of these words often come again unchanged, so their decoded messages are cached.
_RECURRING = {"NAV ", "INV ", "MOV ", "PLS ", "FLG ", "TES ", "DAM ", "HIT ", "AIN "}


def encode(item: Message | Command) -> str:
    """Return the line that stands for a message or command on the wire, without a line end.

    The protocol has no escapes, so braces and line ends are dropped from text. A name or a chat message can therefore
    never be read as a further argument or command.

    Args:
        item: The message or command. Fields that are None are left out.
    """
    line, writers = _writers(type(item))
    for name, argument, plain in writers:
        if (value := getattr(item, name)) is not None:
            line += argument % plain(value)
    return line


@cache
def _writers(kind: type[Message | Command]) -> tuple[str, list[tuple[str, str, Callable[[Any], object]]]]:
    word, fields = layout(kind)
    return word, [(name, f" {{{key} {form.spelling}}}", form.plain) for key, (name, form) in fields.items()]


_Shape = tuple[Callable[[str], re.Match[str] | None], str, Callable[[str], Any]]
"""A shape decodes quickly the lines that have one sequence of keys.

It holds a regular expression that matches such a line, a template that turns the match's groups into JSON, and a
function that decodes that JSON.
"""


@lru_cache(maxsize=512)
def _shape(kind: type[Message | Command], keys: tuple[str, ...]) -> _Shape:
    word, fields = layout(kind)
    pattern = rf"{word}(?!\{{)" + "".join(rf" *+\{{{key} {fields[key][1].usual}\}}" for key in keys) + " *"
    template = "{" + ",".join(f'"{key}":{fields[key][1].json}' for key in keys) + "}"
    return re.compile(pattern).fullmatch, template, msgspec.json.Decoder(kind, strict=False).decode


def _count(counter: Counter[str], name: str) -> None:
    """Count a name, in a counter whose size stays bounded whatever the server sends."""
    name = name[:40]
    counter[name if name in counter or len(counter) < _MOST_NAMES_COUNTED else "(others)"] += 1


class _Decoder(Generic[Line]):
    def __init__(self, kinds: Iterable[type[Line]]) -> None:
        self.unknown_words: Counter[str] = Counter()
        self.unknown_keys: Counter[str] = Counter()
        self.broken_lines = 0
        self._kinds: dict[str, type[Line]] = {str(kind.__struct_config__.tag): kind for kind in kinds}
        self._shapes: dict[str, list[_Shape]] = {}  # by a line's first four characters
        self._remembered: dict[str, Line] = {}  # lines that are likely to come again

    def __getstate__(self) -> dict[str, Any]:
        """Leave the shapes out of a pickle, which cannot hold them. Decoding builds them again."""
        return vars(self) | {"_shapes": {}}

    @property
    def skipped_lines(self) -> int:
        """This is the number of lines that were skipped because they were broken or of an unknown kind."""
        return self.broken_lines + self.unknown_words.total()

    def decode(self, line: str) -> Line | None:
        """Return the message or command that a line stands for, or None if it is blank, broken or of an unknown kind.

        Args:
            line: One line of the protocol, without its line end.
        """
        if known := self._remembered.get(line):
            return known
        head = line[:4]
        for match, template, read in self._shapes.get(head, ()):
            if found := match(line):
                try:
                    decoded: Line = read(template % found.groups(""))
                except msgspec.DecodeError:
                    break
                if head in _RECURRING and len(line) <= _LONGEST_LINE_REMEMBERED:
                    if len(self._remembered) >= _MOST_LINES_REMEMBERED:
                        self._remembered.clear()
                    self._remembered[line] = decoded
                return decoded
        return self._decode_by_key(line)

    def _decode_by_key(self, line: str) -> Line | None:
        """Decode a line that matches no known shape, one argument at a time."""
        if line.startswith("HELLO BOT"):  # as older documents spell it
            line = line.replace(" ", "_", 1)
        word, _, rest = line.strip().partition(" ")
        if word not in self._kinds and f"{word} {rest}" in self._kinds:  # such as LOST CHILD
            word, rest = f"{word} {rest}", ""
        if word not in self._kinds:
            if word:
                _count(self.unknown_words, word)
            return None
        try:
            return self._read_arguments(self._kinds[word], rest.lstrip())
        except (ValueError, TypeError):  # a value that cannot be read; a required key that is missing
            self.broken_lines += 1
            return None

    def _read_arguments(self, kind: type[Line], text: str) -> Line:
        if text and (text[0], text[-1]) != ("{", "}"):
            raise ValueError(text)
        word, fields = layout(kind)
        arguments = re.split(r"\} *\{", text[1:-1]) if text else []
        values: dict[str, Any] = {}
        keys = []
        for argument in arguments:
            key, _, value = argument.partition(" ")
            if key not in fields:
                _count(self.unknown_keys, f"{word} {key}")
            elif key not in keys:  # the first of two equal keys wins
                name, form = fields[key]
                values[name] = form.read(value)
                keys.append(key)
        decoded = kind(**values)
        if len(keys) == len(arguments) <= _MOST_KEYS_IN_SHAPE:
            head, shape = f"{word} "[:4], _shape(kind, tuple(keys))
            others: list[_Shape] = [known for known in self._shapes.get(head, ()) if known is not shape]
            self._shapes[head] = [shape, *others][:_SHAPES_PER_WORD]
        return decoded


class Decoder(_Decoder[Message]):
    """A `Decoder` turns a server's lines into messages. It counts and skips what it cannot use, and never raises.

    Attributes:
        unknown_words: How many lines began with each word that names no known message.
        unknown_keys: How many times each unknown key came, by its message's word and the key. The rest of such a line
            is still decoded.
        broken_lines: How many lines had a value that could not be read, or lacked a required key.
    """

    def __init__(self) -> None:
        super().__init__(getattr(messages, name) for name in messages.__all__)


class CommandDecoder(_Decoder[Command]):
    """A `CommandDecoder` turns the lines that a bot sent, as a recording holds them, into commands.

    It counts and skips what it cannot use, in the same attributes as a `Decoder`.
    """

    def __init__(self) -> None:
        super().__init__(kind for kind in Command.__subclasses__() if kind.__module__ == commands.__name__)
