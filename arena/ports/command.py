"""This module parses a command as leniently as the real server does, and with the same quirks.

It shares no code with the client's decoder, so that the two cannot agree on a mistake.
"""

import re
from functools import lru_cache

from gamebots_client import Vec

MOST_ARGUMENTS = 32
_LARGEST_NUMBER = 1e9

_plain_arguments = re.compile(r"\{([^ {}]+) ([^{}]*)\}").findall
_plain_vector = re.compile(",".join([r"(-?\d{1,8}\.\d+)"] * 3), re.ASCII).fullmatch
_leading_number = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII).match


def to_number(text: str) -> float:
    """Return the number with which a text begins, or 0 if there is none or it is too large."""
    found = _leading_number(text)
    number = float(found[0]) if found else 0.0
    return number if -_LARGEST_NUMBER < number < _LARGEST_NUMBER else 0.0


def to_flag(text: str) -> bool:
    """Return whether a text is `true` in any letter case, or a number whose whole part is not 0."""
    return text.lower() == "true" or int(to_number(text)) != 0


class Command:
    """A `Command` is a parsed line: a word and its arguments.

    Give keys to its methods in lower case. A key that is absent reads as empty, false or zero.
    """

    __slots__ = ("_values", "arguments", "word")

    def __init__(self, line: str) -> None:
        self.word = line.partition(" ")[0].upper()
        self.arguments: list[tuple[str, str]] = _plain_arguments(line)
        if not len(self.arguments) == line.count("{") <= MOST_ARGUMENTS:
            self.arguments = _odd_arguments(line)
        self._values = {key.lower(): value for key, value in reversed(self.arguments)}

    def text(self, key: str) -> str:
        """Return a key's value as text."""
        return self._values.get(key, "")

    def flag(self, key: str) -> bool:
        """Return a key's value as a Boolean."""
        return key in self._values and to_flag(self._values[key])

    def number(self, key: str) -> float:
        """Return a key's value as a number."""
        return to_number(self.text(key))

    def vector(self, key: str, fallback: tuple[str, str, str] = ("x", "y", "z")) -> Vec:
        """Return a key's value as a vector. If the key is absent, read the three `fallback` keys instead."""
        if text := self._values.get(key):
            return _to_vector(text)
        x, y, z = map(self.text, fallback)
        return to_number(x), to_number(y), to_number(z)

    def given_vector(self, key: str) -> Vec | None:
        """Return a key's value as a vector, or None if the key is absent or empty."""
        text = self._values.get(key)
        return _to_vector(text) if text else None

    def rotator(self, key: str) -> Vec:
        """Return a key's value as a pitch, a yaw and a roll, or read the keys of those names if it is absent."""
        pitch, yaw, roll = self.vector(key, ("pitch", "yaw", "roll"))
        return int(pitch), int(yaw), int(roll)


@lru_cache(maxsize=1024)  # most are navigation points
def _to_vector(text: str) -> Vec:
    if plain := _plain_vector(text):
        x, y, z = plain.groups()
        return float(x), float(y), float(z)
    x, y, z = _three_parts(text)
    return to_number(x), to_number(y), to_number(z)


def _odd_arguments(line: str) -> list[tuple[str, str]]:
    """Return a malformed line's arguments, up to the first that lacks a key, a space or its closing brace."""
    arguments: list[tuple[str, str]] = []
    start = line.find("{")
    while start >= 0 and len(arguments) < MOST_ARGUMENTS:
        end = line.find("}", start)
        key, space, value = line[start + 1 : end].partition(" ")
        if end < 0 or not (key and space):
            break
        arguments.append((key, value))
        start = line.find("{", start + 1)
    return arguments


def _three_parts(text: str) -> list[str]:
    parts = text.split(" " if " " in text else ",", 2)
    return [""] * (3 - len(parts)) + parts if len(parts) != 2 else [parts[0], "", parts[1]]
