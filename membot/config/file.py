"""This module reads a YAML configuration file into plain values, and remembers the line of every key."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from mapdata.yaml_nodes import compose, is_blank
from membot.errors import UsageError

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000  # with YAML aliases, a small file can stand for a huge one

KeyPath = tuple[str | int, ...]


@dataclass
class Document:
    """A `Document` holds a configuration file's values before they are checked against the schema.

    Scalars stay text, for the schema to convert, because YAML's own guess would turn a password 0123 into 83.

    Attributes:
        name: The file's name, for messages.
        values: The file's content as nested dictionaries and lists.
        lines: The line number of each key and of each item of a list.
        faults: The line number and the message of each mistake that has been found.
    """

    name: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[KeyPath, int] = field(default_factory=dict)
    faults: list[tuple[int, str]] = field(default_factory=list)

    def add_fault(self, where: KeyPath, text: str, line: int | None = None) -> None:
        """Note a mistake in a key. Without `line`, it gets the line of the key, or of the nearest key around it."""
        known = where
        while known and known not in self.lines:
            known = known[:-1]
        line = line or self.lines.get(known, 1)
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in where)[1:]
        self.faults.append((line, f"{self.name}, line {line}: {key}: {text}"))

    def _convert(self, node: yaml.Node, where: KeyPath) -> Any:
        if len(self.lines) > MAX_VALUES:
            raise UsageError(f"{self.name} holds more than {MAX_VALUES:,} values; is it a configuration file?")
        if isinstance(node, yaml.SequenceNode):
            items = [item for item in node.value if not is_blank(item)]
            self.lines |= {(*where, index): item.start_mark.line + 1 for index, item in enumerate(items)}
            return [self._convert(item, (*where, index)) for index, item in enumerate(items)]
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node, where)
        if node.tag.startswith("!"):
            self.add_fault(where, "put a value that starts with ! in quotes")
        return node.value

    def _convert_mapping(self, node: yaml.MappingNode, where: KeyPath) -> dict[str, Any]:
        values = {}
        for key_node, value in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode) or re.search(r"[:=]", key_node.value):
                self.add_fault((*where, "?"), "write `key: value`, with a space after the colon", line)
                continue
            key = key_node.value.strip().lower().replace("-", "_")
            if (*where, key) in self.lines:
                self.add_fault((*where, key), f"already set on line {self.lines[*where, key]}; keep one", line)
                continue
            self.lines[*where, key] = line
            if not is_blank(value):
                values[key] = self._convert(value, (*where, key))
        return values


def read_document(path: Path) -> Document:
    """Read a configuration file. Keys are put in lower case, and one with no value is left to its default."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read the configuration file {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes; is it a configuration file?")
    document = Document(str(path))
    try:
        root = compose(data)
    except ValueError as error:
        raise UsageError(f"{path}, {error}.") from None
    if root is None or is_blank(root):
        return document
    if not isinstance(root, yaml.MappingNode):
        raise UsageError(f"{path} should hold `key: value` lines, such as `compare:` with `runs: 8` under it.")
    try:
        document.values = document._convert_mapping(root, ())
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply; is it a configuration file?") from None
    return document
