"""This module reads typed values from a YAML document. Each knows its key and line, so that an error can name them."""

import difflib
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import yaml

from mapdata.level import MAX_COORDINATE, MapError

MAX_ENTRIES = 2000  # in one list
_NO_BREAK_SPACE = re.compile(rb"^[ -]*(\w+:)?\xc2\xa0", re.MULTILINE)  # in an indent, or after a key


def unknown_key_cure(key: str, known: Collection[str]) -> str:
    """Return advice for an unknown key: the known key that is most like it, or else the list of known keys."""
    close = difflib.get_close_matches(key, known, 1)
    return f"did you mean `{close[0]}`?" if close else f"use one of {', '.join(known)}"


def is_blank(node: yaml.Node) -> bool:
    """Return whether a node has no value, as after a key that is followed by nothing."""
    return node.tag == "tag:yaml.org,2002:null"


def compose(data: bytes) -> yaml.Node | None:
    """Parse a map or a configuration file into YAML nodes, which know their lines. An empty file gives None.

    Raises:
        ValueError: The data is not valid YAML. The message gives the cause and the cure.
    """
    if found := _NO_BREAK_SPACE.search(data):
        line = data.count(b"\n", 0, found.start()) + 1
        raise ValueError(f"line {line}: a no-break space, as text from a web page may have. Type a plain space for it")
    try:
        node: yaml.Node | None = yaml.compose(data, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        lines = sorted({mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark})
        # PyYAML's own text quotes the file, and so perhaps a password.
        problem = re.sub(r"(alias|handle) .*", r"\1", error.problem or "")
        raise ValueError(
            f"line {' to '.join(map(str, lines))}: not valid YAML ({problem}). "
            "Indent with spaces, put a space after each colon, and put text with special characters in single quotes"
        ) from None
    except yaml.YAMLError:
        raise ValueError("not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise ValueError("nested too deeply; is it the right file?") from None
    return node


@dataclass(frozen=True)
class Value:
    """A `Value` is one node of a map's YAML file, with the key under which it stands.

    Its methods read it as one type, and raise a `MapError` that names its key and line if it is not of that type.
    """

    node: yaml.Node
    key: str

    @classmethod
    def parse(cls, data: bytes) -> "Value":
        """Return the top-level value of a map's file."""
        try:
            node = compose(data)
        except ValueError as error:
            raise MapError(str(error)) from None
        if node is None:
            raise MapError("the file is empty; a map needs `version`, `rooms` and `starts`")
        return cls(node, "the map")

    def error(self, problem: str) -> MapError:
        """Return a `MapError` that gives a problem together with this value's line and key."""
        return MapError(f"line {self.node.start_mark.line + 1}: {self.key}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add this value's line and key to any `MapError` that is raised inside the `with` block."""
        try:
            yield
        except MapError as error:
            raise self.error(str(error)) from None

    def text(self) -> str:
        """Return the value as text, without surrounding spaces."""
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error("must be a single value")
        return str(self.node.value).strip()

    def number(self) -> float:
        """Return the value as a number within the game's world, rounded to two decimals."""
        text = self.text()
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not abs(number) <= MAX_COORDINATE:
            raise self.error(f"{text!r} is not a number between -{MAX_COORDINATE} and {MAX_COORDINATE}")
        return round(number, 2)

    def numbers(self, sizes: Collection[int], form: str) -> list[float]:
        """Return a list of numbers whose length is one of `sizes`. `form` shows the right way to write it."""
        if not isinstance(self.node, yaml.SequenceNode) or len(self.node.value) not in sizes:
            raise self.error(f"must be written {form}")
        return [entry.number() for entry in self.entries()]

    def entries(self) -> list["Value"]:
        """Return the entries of a list. A blank value is an empty list."""
        if is_blank(self.node):
            return []
        if not isinstance(self.node, yaml.SequenceNode):
            raise self.error("must be a list; begin each entry with `- `")
        if len(self.node.value) > MAX_ENTRIES:
            raise self.error(f"has more than {MAX_ENTRIES:,} entries, which is the limit; use fewer")
        return [Value(node, self.key) for node in self.node.value]

    def fields(self, required: Collection[str], optional: Collection[str] | None = ()) -> dict[str, "Value"]:
        """Return a mapping's values by their keys in lower case. If `optional` is None, any key is allowed."""
        if not (isinstance(self.node, yaml.MappingNode) or is_blank(self.node)):
            raise self.error("must be a mapping of `key: value`" + (f" with {', '.join(required)}" if required else ""))
        found: dict[str, Value] = {}
        for key_node, node in self.node.value if not is_blank(self.node) else ():
            label = Value(key_node, self.key)
            key = label.text().lower()
            if optional is not None and key not in (known := [*required, *optional]):
                raise label.error(f"unknown key `{label.text()}`; {unknown_key_cure(key, known)}")
            if key in found:
                raise label.error(f"`{key}` is given twice; join the two")
            found[key] = Value(node, key if self.key == "the map" else f"{self.key}.{key}")
        if missing := [key for key in required if key not in found]:
            raise self.error(f"`{missing[0]}` is missing")
        return found
